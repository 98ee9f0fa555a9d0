"""Store a batch of prepared messages, from a file or an account, without ever storing one twice."""

from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from triage import formats
from triage.engine import feature_store
from triage.engine.batches import Prepared
from triage.engine.matching import Matcher, tells_more
from triage.message import Message
from triage.store import messages, search


class StoredBatch(NamedTuple):
    ids: list[int]  # for each message, in order; 0 for one that is left out
    added: int


def store_batch(connection: Connection, batch: Prepared, known_source: int | None = None) -> StoredBatch:
    """Store the new messages with their features. The caller records their places.

    What an older reader made of `known_source`, a file that is being imported again, is corrected in place.
    """
    matcher, next_id = Matcher(connection, batch.messages), messages.next_id(connection)
    misread = matcher.misread(batch.messages, known_source) if known_source else {}
    new: dict[int, Message] = {}
    better: dict[int, Message] = {}
    had_raw: set[int] = set()  # their identities go by the bytes that they keep
    ids, written = [0] * len(batch.messages), np.zeros(len(batch.messages), np.int64)
    for index, message in enumerate(batch.messages):
        if message.left_out:
            continue
        head = misread.get(index) or matcher.find(message)
        is_better = index in misread or bool(head and head.id < next_id and tells_more(message, head))
        ids[index] = message_id = head.id if head else next_id + len(new)
        if head is None:
            new[message_id], written[index] = message, message_id
            matcher.add(message_id, message)
        elif is_better and message_id not in better:
            better[message_id], written[index] = message, message_id
            had_raw |= {message_id} if head.has_raw else set()
    messages.add(connection, new, formats.VERSION)
    if better:
        messages.rewrite(connection, better, formats.VERSION)
        messages.reidentify(connection, {one: better[one] for one in better if one not in had_raw})
        feature_store.forget(connection, np.array(list(better)))
        search.drop(connection)
    feature_store.save(connection, written, batch.features)
    return StoredBatch(ids, len(new))
