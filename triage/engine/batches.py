"""Parse messages and extract their features, on every core when there are enough to be worth it."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain
from typing import NamedTuple

import numpy as np

from triage import formats
from triage.addresses import address_of
from triage.engine.workers import SPAWN, ChildDied, init_worker
from triage.formats import Entry, Problem, RawMail, Skipped
from triage.message import Kind, Message
from triage.model.arrays import Ints
from triage.model.features import Features, extract
from triage.tuning import CORES

_BATCH_BYTES = 2_000_000
_FIRST_BATCH_MESSAGES, _MOST_BATCH_MESSAGES = 2000, 8000
_BATCHES_WORTH_WORKERS = 6

Batch = list[Message | RawMail]


class Prepared(NamedTuple):
    messages: list[Message]  # without what only the model reads
    identities: list[bytes]
    features: list[tuple[Ints, Features]]  # for each kind, its places in `messages`


def identity(message: Message) -> bytes:
    """Digest what makes a message itself, in whichever file and format it comes."""
    sender, text = address_of(message.sender), message.text
    if message.kind is Kind.SMS:
        text = " ".join(text.split())
        if sender.lstrip("+").isdigit():
            sender = sender[-9:]  # phones write one number with and without its country code
    time = int(message.date.timestamp()) if message.date else 0
    parts = message.kind, sender, str(time), message.subject or "", text, message.message_id, *message.attachments
    # Led by the time, so that a file in order of date fills the index in order.
    return (time % 2**32).to_bytes(4) + hashlib.sha256("\0".join(parts).encode()).digest()[:14]


def as_imported(message: Message) -> Message:
    """Give a stored mail back the headers that the model reads."""
    if message.raw is None:
        return message
    return formats.parse_mail(message.raw)._replace(text=message.text, sender=message.sender, subject=message.subject)


def _features_by_kind(messages: list[Message]) -> list[tuple[Ints, Features]]:
    places = {kind: [place for place, message in enumerate(messages) if message.kind is kind] for kind in Kind}
    return [(np.array(some), extract([messages[i] for i in some], kind)) for kind, some in places.items() if some]


def prepared(
    entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]
) -> Generator[tuple[Batch, Prepared], None, None]:
    """Yield batches in file order, each with what was made of it. Entries that are no messages go to `note`."""
    batches = _batches(entries, note)
    first: deque[Batch] = deque()
    for batch in batches:
        first.append(batch)
        if len(first) == _BATCHES_WORTH_WORKERS or _is_huge(batch):
            break
    else:
        yield from ((batch, _prepare(batch)) for batch in first)
        return
    pool = ProcessPoolExecutor(CORES, SPAWN, init_worker)
    waiting: deque[tuple[Batch, Future[Prepared]]] = deque()

    def oldest() -> tuple[Batch, Prepared]:
        batch, future = waiting.popleft()
        return batch, future.result()

    try:
        for batch in chain((first.popleft() for _ in range(len(first))), batches):
            waiting.append((batch, pool.submit(_prepare, batch)))
            while len(waiting) > (0 if _is_huge(batch) else 2 * CORES):
                yield oldest()
            del batch  # so that one huge mail is let go before the next is read
        while waiting:
            yield oldest()
    except BrokenProcessPool as error:
        raise ChildDied from error
    finally:
        pool.shutdown(cancel_futures=True)


def _is_huge(batch: Batch) -> bool:
    return _size(batch[-1]) > 4 * _BATCH_BYTES


def _size(entry: Message | RawMail) -> int:
    return len(entry.raw if isinstance(entry, RawMail) else entry.raw or entry.text)


def _batches(entries: Iterable[Entry], note: Callable[[Skipped | Problem], None]) -> Iterator[Batch]:
    batch: Batch = []
    size, most = 0, _FIRST_BATCH_MESSAGES
    for entry in entries:
        if isinstance(entry, Skipped | Problem):
            note(entry)
            continue
        batch.append(entry)
        size += _size(entry)
        if size >= _BATCH_BYTES or len(batch) >= most:
            yield batch
            # Each commit rewrites much of the index, so a long import takes longer strides.
            batch, size, most = [], 0, min(most * 21 // 20, _MOST_BATCH_MESSAGES)
    if batch:
        yield batch


def _prepare(batch: Batch) -> Prepared:
    messages = [formats.decode(entry) if isinstance(entry, RawMail) else as_imported(entry) for entry in batch]
    light = [message._replace(raw=None, headers=(), html="", part_types=()) for message in messages]
    return Prepared(light, list(map(identity, messages)), _features_by_kind(messages))
