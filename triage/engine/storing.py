"""Store a batch of prepared messages, from a file or an account, without ever storing one twice."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from triage import formats
from triage.engine import feature_store
from triage.engine.batches import Prepared
from triage.engine.matching import Matcher, is_reread
from triage.message import Message
from triage.store import messages, search
from triage.store.messages import Head


class StoredBatch(NamedTuple):
    ids: list[int]  # for each message, in order; 0 for one that is left out
    added: int


def store_batch(connection: Connection, batch: Prepared, previous: Mapping[int, Head] | None = None) -> StoredBatch:
    """Store the new messages with their features. The caller records their places.

    `previous` gives, by index in the batch, what an earlier import of the same file found at that position.
    """
    matcher, next_id = Matcher(connection, batch.messages), messages.next_id(connection)
    matches = [None if message.left_out else matcher.find(message) for message in batch.messages] if previous else []
    unclaimed = {head.id for head in (previous or {}).values()} - {head.id for head in matches if head}
    new: dict[int, Message] = {}
    better: dict[int, Message] = {}
    ids, written = [0] * len(batch.messages), np.zeros(len(batch.messages), np.int64)
    for index, message in enumerate(batch.messages):
        if message.left_out:
            continue
        head, earlier = matcher.find(message), previous.get(index) if previous else None
        if head is None and earlier and earlier.id in unclaimed and is_reread(message, earlier):
            head, is_better = earlier, True
        else:
            is_better = bool(head and message.raw is not None and not head.has_raw and head.id < next_id)
        ids[index] = message_id = head.id if head else next_id + len(new)
        if head is None:
            new[message_id], written[index] = message, message_id
            matcher.add(message_id, message)
        elif is_better and message_id not in better:
            better[message_id], written[index] = message, message_id
    messages.add(connection, new, formats.VERSION)
    if better:
        messages.rewrite(connection, better, formats.VERSION)
        messages.reidentify(connection, better)
        feature_store.forget(connection, np.array(list(better)))
        search.drop(connection)
    feature_store.save(connection, written, batch.features)
    return StoredBatch(ids, len(new))
