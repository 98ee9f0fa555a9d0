"""Keep the stored feature blocks in step with the stored messages."""

import threading
from collections.abc import Iterator

import numpy as np
from sqlalchemy import Connection

from triage import formats
from triage.engine import feature_blocks
from triage.engine.batches import prepared
from triage.engine.feature_blocks import Block
from triage.errors import Cancelled
from triage.formats import RawMail
from triage.message import Message
from triage.model import evidence
from triage.model.arrays import Ints
from triage.model.features import Features
from triage.progress import Progress, no_progress
from triage.store import blocks, messages, search
from triage.store.bulk import Ids
from triage.store.database import Database
from triage.store.messages import StoredMessage

# Each block has a fixed cost at every retraining, so small ones are merged when there are several.
_SMALL_BYTES, _MOST_SMALL_BLOCKS = 300_000, 4
_LOADED_AT_ONCE = 50


def save(connection: Connection, ids: Ids, found: list[tuple[Ints, Features]]) -> None:
    """Store features, given for each kind with their indexes in `ids`. An id of 0 is passed over."""
    for indexes, features in found:
        wanted = np.flatnonzero(ids[indexes])
        if len(wanted):
            kept = features if len(wanted) == len(indexes) else features.take(wanted)
            if _add(connection, Block(ids[indexes[wanted]], kept)) < _SMALL_BYTES:
                _merge_small_blocks(connection, features.kind)


def read(connection: Connection, block_id: int) -> Block | None:
    return feature_blocks.unpack(blocks.read(connection, block_id))


def forget(connection: Connection, removed: Ids) -> None:
    """Take messages out of the blocks that hold them."""
    for info in blocks.every(connection):
        if np.any((removed >= info.first_id) & (removed <= info.last_id)):
            block = read(connection, info.id)
            if block is None or np.isin(block.ids, removed).any():
                blocks.remove(connection, [info.id])
                if block and len(kept := np.flatnonzero(~np.isin(block.ids, removed))):
                    _add(connection, Block(block.ids[kept], block.features.take(kept)))


def is_outdated(connection: Connection) -> bool:
    """Say whether an upgrade has left messages without current features. Damage shows only when a block is read."""
    current = sum(info.messages for info in blocks.every(connection) if info.version == _version())
    return current != messages.count(connection)


def rebuild(database: Database, closing: threading.Event, progress: Progress = no_progress) -> None:
    """Extract the features that are missing, and parse again the mail that an older reader parsed.

    Each batch is committed, so an interrupted rebuild goes on where it stopped.
    """
    with database.writing(derived=True) as connection:
        lacking = _drop_unusable_blocks(connection)
    waiting: list[StoredMessage] = []

    def entries() -> Iterator[Message | RawMail]:
        for start in range(0, len(lacking), _LOADED_AT_ONCE):
            if closing.is_set():
                raise Cancelled
            with database.reading() as connection:
                loaded = messages.load(connection, lacking[start : start + _LOADED_AT_ONCE], with_raw=True)
            waiting.extend(loaded)
            yield from (RawMail(raw) if (raw := _raw_if_outdated(stored)) else stored.message for stored in loaded)

    done = 0
    for batch in prepared(entries(), lambda entry: None, for_storing=False):
        originals = waiting[: len(batch.messages)]
        del waiting[: len(originals)]
        # The date may have come from the mailbox, where the mail itself has none.
        reread = {
            stored.id: message._replace(date=message.date or stored.message.date)
            for stored, message in zip(originals, batch.messages, strict=True)
            if _raw_if_outdated(stored)
        }
        with database.writing(derived=True) as connection:
            ids = np.array([stored.id for stored in originals], np.int64)
            if reread:
                messages.rewrite(connection, reread, formats.VERSION)
                search.drop(connection)
            forget(connection, ids)  # another process may be rebuilding too
            save(connection, np.where(np.isin(ids, messages.existing(connection, ids)), ids, 0), batch.features)
        done += len(originals)
        progress("Reading the stored messages again", done / len(lacking))


def _version() -> str:
    return f"{formats.VERSION}.{evidence.VERSION}"


def _raw_if_outdated(stored: StoredMessage) -> bytes | None:
    return stored.message.raw if stored.reader_version != formats.VERSION else None


def _add(connection: Connection, block: Block) -> int:
    data = feature_blocks.pack(block)
    blocks.add(connection, _version(), block.features.kind, block.ids, data)
    return len(data)


def _merge_small_blocks(connection: Connection, kind: str) -> None:
    is_ours = (kind, _version())
    small = [
        info.id
        for info in blocks.every(connection)
        if (info.kind, info.version) == is_ours and info.size < _SMALL_BYTES
    ]
    if len(small) > _MOST_SMALL_BLOCKS:
        parts = [block for block_id in small if (block := read(connection, block_id))]
        picks = ((block.features, np.arange(len(block.ids))) for block in parts)
        merged = Block(np.concatenate([block.ids for block in parts]), Features.gather(parts[0].features.kind, picks))
        blocks.remove(connection, small)
        _add(connection, merged)


def _drop_unusable_blocks(connection: Connection) -> Ids:
    """Drop every block that is damaged, stale or doubled. Return the ids that then lack features."""
    ids = messages.catalog(connection).ids
    lacking = np.ones(len(ids), bool)
    for info in blocks.every(connection):
        block = read(connection, info.id) if info.version == _version() else None
        is_usable = block and len(block.ids) == info.messages and np.isin(block.ids, ids).all()
        if block and is_usable and lacking[rows := ids.searchsorted(block.ids)].all():
            lacking[rows] = False
        else:
            blocks.remove(connection, [info.id])
    return ids[lacking]
