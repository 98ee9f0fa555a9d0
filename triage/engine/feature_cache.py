"""The features of every stored message: in memory as far as they fit, and rebuilt where missing or stale."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from triage.engine import feature_blocks
from triage.engine.batches import prepared
from triage.engine.feature_blocks import Block
from triage.errors import Cancelled
from triage.message import Kind, Message
from triage.model import minhash
from triage.model.arrays import Bools, Floats, Ints, in_parallel
from triage.model.features import Features
from triage.store import blocks, messages
from triage.store.bulk import Ids
from triage.store.database import Database

_MEMORY_BYTES = 290_000_000
_OTHER_BYTES_A_MESSAGE = 300
_LOADED_AT_ONCE = 50

_Result = TypeVar("_Result")


class Outdated(Exception):
    """The stored features changed under a reader, who should start again."""


class CachedBlock(NamedTuple):
    """What is always in memory of a block, and its features if there was room."""

    number: int
    kind: Kind
    ids: Ids
    copy_keys: NDArray[np.uint64]
    sketches: minhash.Sketches
    features: Features | None


def save(connection: Connection, ids: Ids, found: list[tuple[Ints, Features]]) -> None:
    """Store features, given for each kind with their places in `ids`. An id of 0 is passed over."""
    for places, features in found:
        wanted = np.flatnonzero(ids[places])
        if len(wanted):
            kept = features if len(wanted) == len(places) else features.take(wanted)
            blocks.add(connection, feature_blocks.pack(Block(ids[places[wanted]], kept)))


def forget(connection: Connection, removed: Ids) -> None:
    """Take removed messages out of the blocks that hold them."""
    for number in blocks.numbers(connection):
        block = feature_blocks.unpack(blocks.read(connection, number))
        if block is None or np.isin(block.ids, removed).any():
            blocks.remove(connection, [number])
            if block:
                left = np.where(np.isin(block.ids, removed), 0, block.ids)
                save(connection, left, [(np.arange(len(left)), block.features)])


@dataclass(frozen=True)
class FeatureCache:
    """Features by row, where rows count the messages of one catalog."""

    _database: Database
    _closing: threading.Event
    _ids: Ids
    _cached_blocks: list[CachedBlock]
    _rows: list[Ints]
    copy_keys: NDArray[np.uint64]

    @classmethod
    def open(
        cls, database: Database, closing: threading.Event, ids: Ids, numbers: list[int], earlier: "FeatureCache | None"
    ) -> "FeatureCache":
        """Load the blocks `numbers`, which should cover exactly `ids`. If they do not, mend them and raise Outdated."""
        known = {cached.number: cached for cached in earlier._cached_blocks} if earlier else {}
        if earlier and earlier._ids is ids and list(known) == numbers:
            return earlier
        held = (
            cached.features.packed.nbytes for number in numbers if (cached := known.get(number)) and cached.features
        )
        room = _MEMORY_BYTES - _OTHER_BYTES_A_MESSAGE * len(ids) - sum(held)

        def load_block(number: int) -> CachedBlock | None:
            nonlocal room
            if (block := _read(database, closing, number)) is None:
                return None
            features = block.features
            room -= features.packed.nbytes
            small = block.ids.copy(), features.copy_keys.copy(), features.sketches.copy()
            return CachedBlock(number, features.kind, *small, features if room > 0 else None)

        new = [number for number in numbers if number not in known]
        known |= {cached.number: cached for cached in in_parallel(load_block, new) if cached}
        cached_blocks = [known[number] for number in numbers if number in known]
        rows: list[Ints] = [np.searchsorted(ids, cached.ids) for cached in cached_blocks]
        covered = np.concatenate([ids[:0], *(cached.ids for cached in cached_blocks)])
        if len(cached_blocks) < len(numbers) or not np.array_equal(np.sort(covered), ids):
            _mend(database, closing)
            raise Outdated
        copy_keys = np.zeros(len(ids), np.uint64)
        for cached, places in zip(cached_blocks, rows, strict=True):
            copy_keys[places] = cached.copy_keys
        return cls(database, closing, ids, cached_blocks, rows, copy_keys)

    @cached_property
    def _shuffled(self) -> Ints:
        return np.argsort(self.copy_keys, kind="stable")

    def distinct(self, wanted: Bools) -> Ints:
        """Return one wanted row of each wording, in an order that looks random and is always the same."""
        rows = self._shuffled[wanted[self._shuffled]]
        keys = self.copy_keys[rows]
        return rows.compress(keys != np.append(~keys[:1], keys[:-1]))

    def take(self, kind: Kind, rows: Ints) -> tuple[Ints, Features]:
        """Return the features of some messages, and their rows in the order of those features."""
        wanted = np.zeros(len(self._ids), bool)
        wanted[rows] = True
        picks = [(cached, places, np.flatnonzero(wanted[places])) for cached, places in self._of(kind)]
        picks = [pick for pick in picks if len(pick[2])]
        features = Features.gather(kind, ((self._features(cached), some) for cached, _, some in picks))
        return np.concatenate([rows[:0], *(places[some] for _, places, some in picks)]), features

    def each(self, kind: Kind, work: Callable[[Ints, Features], _Result]) -> list[_Result]:
        """Run `work` on the rows and features of every block of one kind."""
        return in_parallel(lambda pair: work(pair[1], self._features(pair[0])), self._of(kind))

    def sketches(self, rows: Ints) -> minhash.Sketches:
        found = np.zeros((len(rows), minhash.SKETCH_SIZE), np.uint8)
        place_of = np.full(len(self.copy_keys), -1, np.int32)
        place_of[rows] = np.arange(len(rows))
        for cached, block_rows in zip(self._cached_blocks, self._rows, strict=True):
            places = place_of[block_rows]
            found[places[places >= 0]] = cached.sketches[places >= 0]
        return found

    def similarity(self, kind: Kind, sketch: minhash.Sketches) -> Floats:
        """Return how like one sketch every message is."""
        alike = np.zeros(len(self.copy_keys), np.float32)
        for cached, rows in self._of(kind):
            alike[rows] = minhash.similarity(cached.sketches, sketch)
        return alike

    def _of(self, kind: Kind) -> list[tuple[CachedBlock, Ints]]:
        return [
            (cached, rows) for cached, rows in zip(self._cached_blocks, self._rows, strict=True) if cached.kind is kind
        ]

    def _features(self, cached: CachedBlock) -> Features:
        if self._closing.is_set():
            raise Cancelled
        if cached.features:
            return cached.features
        if (block := _read(self._database, self._closing, cached.number)) is None:
            _mend(self._database, self._closing)
            raise Outdated
        return block.features


def _read(database: Database, closing: threading.Event, number: int) -> Block | None:
    if closing.is_set():
        raise Cancelled
    with database.reading() as connection:
        return feature_blocks.unpack(blocks.read(connection, number))


def _mend(database: Database, closing: threading.Event) -> None:
    """Drop every block that is damaged, stale or doubled, and extract again whatever then lacks features."""
    with database.writing() as connection:
        ids = messages.catalog(connection).ids
        lacking = np.ones(len(ids), bool)
        for number in blocks.numbers(connection):
            block = feature_blocks.unpack(blocks.read(connection, number))
            if block and np.isin(block.ids, ids).all() and lacking[rows := ids.searchsorted(block.ids)].all():
                lacking[rows] = False
            else:
                blocks.remove(connection, [number])
    loaded: list[int] = []

    def stored_messages() -> Iterator[Message]:
        for some in np.array_split(ids[lacking], max(lacking.sum() // _LOADED_AT_ONCE, 1)):
            if closing.is_set():
                raise Cancelled
            with database.reading() as connection:
                stored = messages.load(connection, some, with_raw=True)
            loaded.extend(one.id for one in stored)
            yield from (one.message for one in stored)

    for batch, ready in prepared(stored_messages(), lambda passed_over: None):
        with database.writing() as connection:
            save(connection, np.array(loaded[: len(batch)], np.int64), ready.features)
        del loaded[: len(batch)]
