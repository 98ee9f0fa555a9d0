"""A message and its standing as plain values, for JSON."""

from collections.abc import Iterator
from typing import Any

from triage.inbox import browsing
from triage.inbox.browsing import Stored
from triage.inbox.service import Inbox
from triage.inbox.snapshot import Snapshot, Standing
from triage.message import Message
from triage.store.bulk import SomeIds

Record = dict[str, Any]


def record(message_id: int | None, source: str, position: int, message: Message, standing: Standing) -> Record:
    return {
        "id": message_id,
        "kind": message.kind,
        "source": source,
        "position": position,
        "sender": message.sender,
        "subject": message.subject,
        "text": message.text,
        "date": message.date and message.date.isoformat(),
        "label": standing.label,
        "log_odds": standing.log_odds,
        "probability": standing.probability,
        "verdict": standing.verdict,
    }


def stored_records(
    inbox: Inbox, snapshot: Snapshot, ids: SomeIds, *, with_raw: bool = False
) -> Iterator[tuple[Stored, Record]]:
    for stored in browsing.load(inbox, ids, with_raw=with_raw):
        if standing := snapshot.standing(stored.id):
            yield stored, record(stored.id, stored.source, stored.position, stored.message, standing)
