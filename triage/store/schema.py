"""The tables. A change here needs a migration in `migrations/versions`, and a new REVISION."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0004"
APPLICATION_ID = int.from_bytes(b"Trge")

metadata = MetaData()

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("options", Text),  # how a file was last read, as JSON
    Column("modified_at", Double),  # of a file, when it was last read to its end; null for other sources
    sqlite_autoincrement=True,
)

# Ids are never used twice, so one held by another window cannot come to mean another message.
messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("identity_key", Integer, nullable=False, index=True),
    Column("identity_digest", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    # For mail, the rest is derived from the raw bytes by this `formats.VERSION`.
    Column("reader_version", Integer, nullable=False),
    Column("timestamp", Integer),
    Column("utc_offset", Integer),
    Column("has_assumed_zone", Boolean, nullable=False),
    Column("address", Text, nullable=False),
    Column("list_id", Text, nullable=False),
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

# Where a message was seen, and the label that it had there. A place that it has left stays until it has a new one.
places = Table(
    "places",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("folder", Text, primary_key=True),  # empty where the source has no folders
    Column("position", Integer, primary_key=True),  # in a file, or the UID on a server
    Column("label", Text),
    Column("origin", Text, nullable=False),
    Column("is_present", Boolean, nullable=False),
    Column("seen_at", Double, nullable=False),
    Index("ix_places_position", "source_id", "position"),
    sqlite_with_rowid=False,
)

# The user's label outranks every place's. A row with no label has cleared a place's label.
user_labels = Table(
    "user_labels",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("label", Text),
    Column("confirmed", Boolean, nullable=False),
    Column("time", Double, nullable=False),
    Column("origin", Text, nullable=False, server_default="triage"),
)

rules = Table(
    "rules",
    metadata,
    Column("pattern", Text, primary_key=True),  # an address, "@domain" or "list:ID"
    Column("label", Text, nullable=False),
)

meta = Table(
    "meta",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

# Derived, like the search index, and rebuilt whenever it is missing, damaged or of another version.
feature_blocks = Table(
    "feature_blocks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("count", Integer, nullable=False),
    Column("first_id", Integer, nullable=False),
    Column("last_id", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# Results that are slow to compute. Each is used only while its key, which names all that it depends on, still holds.
caches = Table(
    "caches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
