"""Parse messages and extract their features, on every core when there are enough to be worth it."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from triage import formats
from triage.addresses import list_of
from triage.engine.workers import WorkerDied, can_fork, start_pool
from triage.formats import Entry, Problem, RawMail, Skipped
from triage.identity import Repeats, identify
from triage.message import Identity, Kind, Message
from triage.model.arrays import Ints
from triage.model.features import Features, extract
from triage.tuning import CORES

# Batches start small, so that every core soon has work. They grow, since each commit rewrites much of an index.
_FIRST_BATCH_BYTES, _MOST_BATCH_BYTES = 500_000, 4_000_000
_FIRST_BATCH_MESSAGES, _MOST_BATCH_MESSAGES = 2000, 8000
_GROWTH = 1.15
_NOT_MESSAGES = Skipped, Problem
_HUGE_BYTES = 8_000_000
_BATCHES_WORTH_FORKING, _BATCHES_WORTH_SPAWNING = 2, 8
_BATCHES_DURING_TRAINING = 10
_STORED_FIELDS = "text", "sender", "subject", "date", "folder", "identity"

Batch = list[Message | RawMail]
_Reading = tuple[str, str | None, str | None, datetime | None, str]  # a mail's text, sender, subject, date and list


class Prepared(NamedTuple):
    messages: list[Message]  # without what only the model reads
    repeats: list[Repeats]
    features: list[tuple[Ints, Features]]  # for each kind, its indexes in `messages`


class _WorkedOut(NamedTuple):
    """What a worker adds to a batch."""

    readings: list[_Reading | None]
    identities: list[tuple[int, int]]
    repeats: list[Repeats]
    features: list[tuple[Ints, Features]]


def as_imported(message: Message) -> Message:
    """Give a stored mail back all else that the model reads, which is parsed from its bytes."""
    if message.raw is None:
        return message
    return formats.parse_mail(message.raw)._replace(**{field: getattr(message, field) for field in _STORED_FIELDS})


def _features_by_kind(messages: list[Message]) -> list[tuple[Ints, Features]]:
    indexes = {kind: [index for index, message in enumerate(messages) if message.kind is kind] for kind in Kind}
    return [(np.array(some), extract([messages[i] for i in some], kind)) for kind, some in indexes.items() if some]


def prepared(
    entries: Iterable[Entry], note: Callable[[Skipped | Problem], None], *, for_storing: bool = True
) -> Generator[Prepared, None, None]:
    """Yield the messages in batches, in order. Other entries go to `note`.

    Only messages that are `for_storing` get their identities.
    """
    batches, first = _batches(entries, note), deque[Batch]()
    for batch in batches:
        first.append(batch)
        if len(first) == (_BATCHES_WORTH_FORKING if can_fork() else _BATCHES_WORTH_SPAWNING) or _is_huge(batch):
            break
    else:
        yield from (_joined(batch, _work_out(_plain(batch), for_storing)) for batch in first)
        return
    # Whoever only judges messages trains at the first batch, and the workers should not run dry meanwhile.
    pool, ahead = start_pool(), 2 * CORES if for_storing else max(2 * CORES, _BATCHES_DURING_TRAINING)
    waiting: deque[tuple[Batch, Future[_WorkedOut]]] = deque()

    def oldest() -> Prepared:
        batch, future = waiting.popleft()
        return _joined(batch, future.result())

    try:
        for batch in chain((first.popleft() for _ in range(len(first))), batches):
            waiting.append((batch, pool.submit(_work_out, _plain(batch), for_storing)))
            while len(waiting) > (0 if _is_huge(batch) else ahead):
                yield oldest()
            del batch  # so that one huge mail is let go before the next is read
        while waiting:
            yield oldest()
    except BrokenProcessPool as error:
        raise WorkerDied from error
    finally:
        pool.shutdown(cancel_futures=True)


def _is_huge(batch: Batch) -> bool:
    return _size(batch[-1]) > _HUGE_BYTES


def _size(entry: Message | RawMail) -> int:
    return len(entry.raw if isinstance(entry, RawMail) else entry.raw or entry.text)


def _batches(entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    most_bytes, most_messages = _FIRST_BATCH_BYTES, _FIRST_BATCH_MESSAGES
    for entry in entries:
        if isinstance(entry, _NOT_MESSAGES):
            note(entry)
            continue
        batch.append(entry)
        size += _size(entry)
        if size >= most_bytes or len(batch) >= most_messages:
            yield batch
            batch, size = [], 0
            most_bytes = min(round(most_bytes * _GROWTH), _MOST_BATCH_BYTES)
            most_messages = min(round(most_messages * _GROWTH), _MOST_BATCH_MESSAGES)
    if batch:
        yield batch


def _plain(batch: Batch) -> list[tuple[Any, ...]]:
    """Named tuples are slow to pickle, since each calls Python code."""
    return [(entry.raw, entry.arrived) if isinstance(entry, RawMail) else (*entry,) for entry in batch]


def _work_out(entries: list[tuple[Any, ...]], for_storing: bool) -> _WorkedOut:
    messages = [
        formats.parse_mail(*entry) if isinstance(entry[0], bytes) else as_imported(Message._make(entry))
        for entry in entries
    ]
    readings = [
        None if one.raw is None else (one.text, one.sender, one.subject, one.date, list_of(one)) for one in messages
    ]
    identified = list(map(identify, messages)) if for_storing else []
    identities, repeats = [(*identity,) for identity, _ in identified], [repeats for _, repeats in identified]
    return _WorkedOut(readings, identities, repeats, _features_by_kind(messages))


def _joined(batch: Batch, found: _WorkedOut) -> Prepared:
    identities = map(Identity._make, found.identities) if found.identities else [None] * len(batch)
    return Prepared(list(map(_completed, batch, found.readings, identities)), found.repeats, found.features)


def _completed(entry: Message | RawMail, reading: _Reading | None, identity: Identity | None) -> Message:
    if reading is None:
        assert isinstance(entry, Message)
        return entry._replace(identity=identity) if identity else entry
    text, sender, subject, date, list_id = reading
    return Message(
        Kind.EMAIL,
        text,
        sender,
        subject,
        date,
        entry.imported_label,
        entry.left_out,
        entry.raw,
        headers=(("list-id", list_id),) if list_id else (),
        folder=entry.folder,
        tags=entry.tags,
        identity=identity,
    )
