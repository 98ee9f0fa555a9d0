-- A database as schema 0001 wrote it, less its derived data. Never edit this; add a dump for each new schema.
PRAGMA application_id = 1416783717;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE clicks (
	message_id INTEGER NOT NULL, 
	label TEXT, 
	confirmed BOOLEAN NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (message_id), 
	FOREIGN KEY(message_id) REFERENCES messages (id) ON DELETE CASCADE
);
INSERT INTO "clicks" VALUES(2,'ham',0,1.79890389402815127368e+09);
CREATE TABLE contents (
	message_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	raw BLOB, 
	PRIMARY KEY (message_id), 
	FOREIGN KEY(message_id) REFERENCES messages (id) ON DELETE CASCADE
);
INSERT INTO "contents" VALUES(1,'Claim your prize',NULL);
INSERT INTO "contents" VALUES(2,'See you at six',NULL);
INSERT INTO "contents" VALUES(3,'The report is attached.',X'46726F6D3A20416E6E203C616E6E406578616D706C652E636F6D3E0A5375626A6563743A205265706F72740A446174653A205475652C203132204D617220323032342030393A33303A3030202B303130300A0A546865207265706F72742069732061747461636865642E0A');
CREATE TABLE feature_blocks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	data BLOB NOT NULL
);
CREATE TABLE messages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	identity BLOB NOT NULL, 
	kind TEXT NOT NULL, 
	timestamp INTEGER, 
	utc_offset INTEGER, 
	address TEXT NOT NULL, 
	sender TEXT, 
	subject TEXT, 
	preview TEXT NOT NULL, 
	UNIQUE (identity)
);
INSERT INTO "messages" VALUES(1,X'00000000342DC5B27AE88000EE109E38B701','sms',NULL,NULL,'80411','80411',NULL,'Claim your prize');
INSERT INTO "messages" VALUES(2,X'00000000CA2F18105ABF3DE4C40A7971F08D','sms',NULL,NULL,'',NULL,NULL,'See you at six');
INSERT INTO "messages" VALUES(3,X'65F01288272F6A67964B3A1BF73C29820412','email',1710232200,0,'ann@example.com','Ann <ann@example.com>','Report','The report is attached.');
CREATE TABLE numbers (
	name TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "numbers" VALUES('messages revision',2.0);
INSERT INTO "numbers" VALUES('labels revision',2.0);
CREATE TABLE placements (
	message_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	label TEXT, 
	assumed BOOLEAN NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (message_id, source_id), 
	FOREIGN KEY(message_id) REFERENCES messages (id) ON DELETE CASCADE, 
	FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "placements" VALUES(1,1,0,'spam',0,1.79890389395775985711e+09);
INSERT INTO "placements" VALUES(2,1,1,'spam',0,1.79890389395775985711e+09);
INSERT INTO "placements" VALUES(3,2,0,'ham',1,1.79890389399763035768e+09);
CREATE TABLE rules (
	address TEXT NOT NULL, 
	label TEXT NOT NULL, 
	PRIMARY KEY (address)
);
INSERT INTO "rules" VALUES('ann@example.com','ham');
CREATE TABLE sources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	path TEXT NOT NULL, 
	name TEXT NOT NULL, 
	UNIQUE (path)
);
INSERT INTO "sources" VALUES(1,'/exports/phone.csv','phone.csv');
INSERT INTO "sources" VALUES(2,'/exports/mail.mbox','mail.mbox');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',3);
INSERT INTO "sqlite_sequence" VALUES('sources',2);
INSERT INTO "sqlite_sequence" VALUES('feature_blocks',2);
COMMIT;
