"""The user's own categories."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "categories",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("colour", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "user_categories",
        _key("message_id", "messages"),
        _category(nullable=True),
        sa.Column("time", sa.Double, nullable=False),
    )
    op.create_table(
        "imported_categories",
        _key("message_id", "messages"),
        _key("source_id", "sources"),
        _category(),
        sa.Column("tag", sa.Text),
        sa.Column("time", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "source_tags", _key("source_id", "sources"), sa.Column("tag", sa.Text, primary_key=True), _category()
    )
    op.create_table("category_rules", sa.Column("pattern", sa.Text, primary_key=True), _category())


def _key(name: str, table: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


def _category(*, nullable: bool = False) -> sa.Column[int]:
    return sa.Column("category_id", sa.Integer, sa.ForeignKey("categories.id", ondelete="CASCADE"), nullable=nullable)
