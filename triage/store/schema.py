"""The tables. A change here needs a migration in `migrations/versions`, and a new REVISION."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0001"
APPLICATION_ID = int.from_bytes(b"Trge")

metadata = MetaData()

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    sqlite_autoincrement=True,
)

# Ids are never used twice, so one held by another window cannot come to mean another message.
messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("identity", LargeBinary, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("timestamp", Integer),
    Column("utc_offset", Integer),
    Column("address", Text, nullable=False),
    Column("sender", Text),
    Column("subject", Text),
    Column("preview", Text, nullable=False),
    sqlite_autoincrement=True,
)

# Apart from `messages`, so that listing and sorting read little.
contents = Table(
    "contents",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("text", Text, nullable=False),
    Column("raw", LargeBinary),
)

# Where a message was found, and the label that came with it. `assumed` is a label given to "the rest".
placements = Table(
    "placements",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, nullable=False),
    Column("label", Text),
    Column("assumed", Boolean, nullable=False),
    Column("time", Double, nullable=False),
    sqlite_with_rowid=False,
)

# A click outranks every file. One with no label has cleared a file's label.
clicks = Table(
    "clicks",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("label", Text),
    Column("confirmed", Boolean, nullable=False),
    Column("time", Double, nullable=False),
)

rules = Table(
    "rules",
    metadata,
    Column("address", Text, primary_key=True),
    Column("label", Text, nullable=False),
)

numbers = Table(
    "numbers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

# Derived, like the search index, and rebuilt whenever it is missing, damaged or of another version.
feature_blocks = Table(
    "feature_blocks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)
