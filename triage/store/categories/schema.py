"""The categories' tables."""

from sqlalchemy import Column, Double, ForeignKey, Integer, Table, Text

from triage.store.schema import metadata

# Ids are never used twice, so undoing a removal can give a category its id back.
categories = Table(
    "categories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("colour", Text, nullable=False),
    Column("position", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# The user's word outranks every source's. A row with no category says that the message has none.
user_categories = Table(
    "user_categories",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("category_id", ForeignKey("categories.id", ondelete="CASCADE")),
    Column("time", Double, nullable=False),
)

# Of two sources that disagree about a message, the one imported later stands.
imported_categories = Table(
    "imported_categories",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("category_id", ForeignKey("categories.id", ondelete="CASCADE"), nullable=False),
    Column("tag", Text),  # that gave it; null if it was chosen for the whole source
    Column("time", Double, nullable=False),
    sqlite_with_rowid=False,
)

# Which category a source's folder or label stands for, so that reading it again follows renames and merges.
source_tags = Table(
    "source_tags",
    metadata,
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("tag", Text, primary_key=True),
    Column("category_id", ForeignKey("categories.id", ondelete="CASCADE"), nullable=False),
)

category_rules = Table(
    "category_rules",
    metadata,
    Column("pattern", Text, primary_key=True),  # an address, "@domain" or "list:ID"
    Column("category_id", ForeignKey("categories.id", ondelete="CASCADE"), nullable=False),
)
