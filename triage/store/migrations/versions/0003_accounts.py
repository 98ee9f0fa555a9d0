"""Mail accounts, what was last seen in them, and the journal of moves."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _to(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer, _to("sources"), primary_key=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("listings", sa.Integer, nullable=False, server_default="0"),
        sa.Column("journal_length", sa.Integer, nullable=False, server_default="0"),
        sa.Column("synced_at", sa.Double),
    )
    op.create_table(
        "account_folders",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("account_id", sa.Integer, _to("accounts"), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("category_id", sa.Integer),
        sa.Column("uidvalidity", sa.Integer),
        sa.Column("last_uid", sa.Integer),
        sa.Column("marker", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "copies",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("folder_id", sa.Integer, _to("account_folders"), nullable=False),
        sa.Column("uid", sa.Integer),
        sa.Column("listing", sa.Integer, nullable=False),
        sa.Column("is_answered_or_flagged", sa.Boolean, nullable=False),
        sa.Column("message_id", sa.Integer, _to("messages"), index=True),
        sa.Column("received", sa.Integer, nullable=False, index=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("header_hash", sa.Integer, nullable=False),
        sa.Column("is_assumed_ham", sa.Boolean, nullable=False),
        sa.Column("is_moved_by_triage", sa.Boolean, nullable=False),
        sa.Index("ix_copies_uid", "folder_id", "uid", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "moves",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("tidy", sa.Integer, nullable=False, index=True),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False, index=True),
        sa.Column("copy_id", sa.Integer, _to("copies"), nullable=False, index=True),
        sa.Column("source_id", sa.Integer, _to("account_folders"), nullable=False),
        sa.Column("target_id", sa.Integer, _to("account_folders"), nullable=False),
        sa.Column("uidvalidity", sa.Integer, nullable=False),
        sa.Column("listing", sa.Integer, nullable=False),
        sa.Column("was_moved_by_triage", sa.Boolean, nullable=False),
        sa.Column("undoes", sa.Integer),
        sa.Column("original_uid", sa.Integer),
        sa.Column("duplicate_id", sa.Integer),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "correspondents",
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("account_id", sa.Integer, _to("accounts"), primary_key=True),
        sqlite_with_rowid=False,
    )
