"""A message and its status as plain values, for JSON."""

from collections.abc import Iterator
from typing import Any

from triage.actions import browsing
from triage.actions.browsing import StoredMessage
from triage.actions.categories.records import CategoryKeys, stored_keys
from triage.engine.core import Engine
from triage.engine.snapshot import MessageStatus, Snapshot
from triage.message import Message
from triage.store.bulk import SomeIds

Record = dict[str, Any]


def record(
    message_id: int | None,
    source: str | None,
    position: int | None,
    message: Message,
    status: MessageStatus,
    keys: CategoryKeys,
) -> Record:
    return {
        "id": message_id,
        "kind": message.kind,
        "source": source,
        "position": position,
        "folder": message.folder,
        "sender": message.sender,
        "subject": message.subject,
        "text": message.text,
        "date": message.date and message.date.isoformat(),
        "label": status.label,
        "log_odds": status.log_odds,
        "probability": status.probability,
        "verdict": status.verdict,
        "category": keys.category,
        "likely_category": keys.likely_category,
        "category_probability": keys.category_probability,
    }


def stored_records(
    engine: Engine, snapshot: Snapshot, ids: SomeIds, *, with_raw: bool = False
) -> Iterator[tuple[StoredMessage, Record]]:
    for stored in browsing.load(engine, ids, with_raw=with_raw):
        if status := snapshot.status_of(stored.id):
            keys = stored_keys(snapshot.categories, stored.id)
            yield stored, record(stored.id, stored.source, stored.position, stored.message, status, keys)
