"""Places with folders, labels with origins, and identities that do not depend on the parser."""

from collections import Counter
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import context, op

from triage import identity
from triage.message import Identity, Kind, Message
from triage.store.messages import join_date

revision = "0002"
down_revision = "0001"

_BATCH = 2000


def upgrade() -> None:
    _upgrade_messages()
    _upgrade_places()
    op.rename_table("clicks", "user_labels")
    op.add_column("user_labels", sa.Column("origin", sa.Text, nullable=False, server_default="triage"))
    op.execute("ALTER TABLE rules RENAME COLUMN address TO pattern")
    op.rename_table("numbers", "meta")
    op.create_table(
        "caches",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.drop_table("feature_blocks")
    op.create_table(
        "feature_blocks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("first_id", sa.Integer, nullable=False),
        sa.Column("last_id", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )


def _upgrade_messages() -> None:
    op.create_table(
        "new_messages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("identity_key", sa.Integer, nullable=False),
        sa.Column("identity_digest", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("reader_version", sa.Integer, nullable=False),
        sa.Column("timestamp", sa.Integer),
        sa.Column("utc_offset", sa.Integer),
        sa.Column("has_assumed_zone", sa.Boolean, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("list_id", sa.Text, nullable=False),
        sa.Column("sender", sa.Text),
        sa.Column("subject", sa.Text),
        sa.Column("preview", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    for identities in _identities():
        op.get_bind().exec_driver_sql(
            "INSERT INTO new_messages SELECT id, ?, ?, kind, 0, timestamp, utc_offset, 0, address, '', sender, subject,"
            " preview FROM messages WHERE id = ?",
            identities,
        )
    # The counter comes along, so that the ids of removed messages stay unused.
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'new_messages'")
    op.execute("INSERT INTO sqlite_sequence SELECT 'new_messages', seq FROM sqlite_sequence WHERE name = 'messages'")
    op.drop_table("messages")
    op.rename_table("new_messages", "messages")
    op.create_index("ix_messages_identity_key", "messages", ["identity_key"])


def _identities() -> Iterator[list[tuple[int, int, int]]]:
    """Yield batches of key, digest and id. Equal messages are numbered, as an import numbers them."""
    connection, report = op.get_bind(), context.config.attributes["progress"]
    total = connection.exec_driver_sql("SELECT count(*) FROM messages").scalar_one()
    rows = connection.exec_driver_sql(
        "SELECT id, kind, coalesce(text, preview), sender, subject, timestamp, utc_offset, raw"
        " FROM messages LEFT JOIN contents ON message_id = id ORDER BY id"
    )
    seen, batch = Counter[Identity](), []
    for done, (message_id, kind, text, sender, subject, timestamp, offset, raw) in enumerate(rows, 1):
        base, _ = identity.identify(Message(Kind(kind), text, sender, subject, join_date(timestamp, offset), raw=raw))
        seen[base] += 1
        batch.append((*identity.numbered(base, seen[base]), message_id))
        if len(batch) == _BATCH or done == total:
            yield batch
            batch = []
            report(done / total)


def _upgrade_places() -> None:
    op.create_table(
        "places",
        sa.Column("message_id", sa.Integer, sa.ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("source_id", sa.Integer, sa.ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("folder", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("label", sa.Text),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("is_present", sa.Boolean, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    # Schema 0001 did not record the user's choice. Reading a file's marks left every unmarked message "assumed", so a
    # source with none such and one label throughout was labelled as a whole.
    chosen = "SELECT source_id FROM placements GROUP BY source_id HAVING NOT max(assumed) AND count(DISTINCT label) < 2"
    op.execute(
        "INSERT INTO places SELECT message_id, source_id, '', position, label,"
        f" CASE WHEN assumed THEN 'assumed' WHEN source_id IN ({chosen}) THEN 'chosen' ELSE 'marked' END, 1, time"
        " FROM placements"
    )
    op.create_index("ix_places_position", "places", ["source_id", "position"])
    op.add_column("sources", sa.Column("options", sa.Text))
    op.add_column("sources", sa.Column("modified_at", sa.Double))
    op.execute(
        "UPDATE sources SET modified_at = (SELECT max(seen_at) FROM places WHERE source_id = sources.id)"
        " WHERE path != 'samples'"
    )
    op.drop_table("placements")
