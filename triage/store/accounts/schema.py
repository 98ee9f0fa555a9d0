"""The accounts' tables. They all go with the account's row in `sources`."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from triage.store.schema import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("login", Text, nullable=False),  # JSON, with no secret
    Column("settings", Text, nullable=False),  # JSON
    Column("listings", Integer, nullable=False, server_default="0"),  # how often its folders were listed
    Column("journal_length", Integer, nullable=False, server_default="0"),  # how many moves were ever begun
    Column("synced_at", Double),
)

account_folders = Table(
    "account_folders",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("category_id", Integer),
    Column("uidvalidity", Integer),
    Column("last_uid", Integer),
    Column("marker", Text),  # while the server gives the same, the folder has not changed
    sqlite_autoincrement=True,
)

# A row follows one copy of a mail from folder to folder. `copies.Copy` explains the columns.
copies = Table(
    "copies",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("folder_id", ForeignKey("account_folders.id", ondelete="CASCADE"), nullable=False),
    Column("uid", Integer),
    Column("listing", Integer, nullable=False),
    Column("is_answered_or_flagged", Boolean, nullable=False),
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), index=True),
    Column("received", Integer, nullable=False, index=True),
    Column("size", Integer, nullable=False),
    Column("header_hash", Integer, nullable=False),
    Column("is_assumed_ham", Boolean, nullable=False),
    Column("is_moved_by_triage", Boolean, nullable=False),
    Index("ix_copies_uid", "folder_id", "uid", unique=True),
    sqlite_autoincrement=True,
)

# The journal. `journal.Move` explains the columns.
moves = Table(
    "moves",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tidy", Integer, nullable=False, index=True),
    Column("time", Double, nullable=False),
    Column("cause", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("copy_id", ForeignKey("copies.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("source_id", ForeignKey("account_folders.id", ondelete="CASCADE"), nullable=False),
    Column("target_id", ForeignKey("account_folders.id", ondelete="CASCADE"), nullable=False),
    Column("uidvalidity", Integer, nullable=False),
    Column("listing", Integer, nullable=False),
    Column("was_moved_by_triage", Boolean, nullable=False),
    Column("undoes", Integer),
    Column("original_uid", Integer),
    Column("duplicate_id", Integer),
    sqlite_autoincrement=True,
)

correspondents = Table(
    "correspondents",
    metadata,
    Column("address", Text, primary_key=True),
    Column("account_id", ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
    sqlite_with_rowid=False,
)
