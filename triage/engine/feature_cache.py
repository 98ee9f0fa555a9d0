"""The features of every stored message: in memory as far as they fit, and read from the database otherwise."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from triage.engine import feature_store
from triage.engine.feature_blocks import Block
from triage.errors import Cancelled
from triage.message import Kind
from triage.model import minhash
from triage.model.arrays import Bools, Floats, Ints, in_parallel
from triage.model.features import Features
from triage.store.bulk import Ids
from triage.store.database import Database

# The features and a training share this much. Features that do not fit are read again at each use.
_MEMORY_BYTES = 205_000_000
_OTHER_BYTES_A_MESSAGE = 300
_TRAINING_BYTES_A_FEATURE_BYTE = 3.3

_Result = TypeVar("_Result")


class Outdated(Exception):
    """The stored features are damaged, or have changed while they were being read."""


class CachedBlock(NamedTuple):
    """What is always in memory of a block, and its features if there was room."""

    block_id: int
    kind: Kind
    ids: Ids
    copy_keys: NDArray[np.uint64]
    sketches: minhash.Sketches
    features: Features | None


@dataclass(frozen=True)
class FeatureCache:
    """Features by row, where rows count the messages of one catalog."""

    _database: Database
    _closing: threading.Event
    _ids: Ids
    _cached_blocks: list[CachedBlock]
    _rows: list[Ints]
    copy_keys: NDArray[np.uint64]
    _by_copy_key: Ints

    @classmethod
    def open(
        cls,
        database: Database,
        closing: threading.Event,
        ids: Ids,
        block_ids: list[int],
        earlier: "FeatureCache | None",
    ) -> "FeatureCache":
        """Load blocks that should cover exactly `ids`. If they do not, raise Outdated."""
        known = {cached.block_id: cached for cached in earlier._cached_blocks} if earlier else {}
        if earlier and earlier._ids is ids and list(known) == block_ids:
            return earlier
        held = (
            cached.features.packed.nbytes
            for block_id in block_ids
            if (cached := known.get(block_id)) and cached.features
        )
        room = _MEMORY_BYTES - _OTHER_BYTES_A_MESSAGE * len(ids) - sum(held)

        def load_block(block_id: int) -> CachedBlock | None:
            nonlocal room
            if (block := _read(database, closing, block_id)) is None:
                return None
            features = block.features
            room -= features.packed.nbytes
            small = block.ids.copy(), features.copy_keys.copy(), features.sketches.copy()
            return CachedBlock(block_id, features.kind, *small, features if room > 0 else None)

        new = [block_id for block_id in block_ids if block_id not in known]
        known |= {cached.block_id: cached for cached in in_parallel(load_block, new) if cached}
        cached_blocks = [known[block_id] for block_id in block_ids if block_id in known]
        rows: list[Ints] = [np.searchsorted(ids, cached.ids) for cached in cached_blocks]
        covered = np.concatenate([ids[:0], *(cached.ids for cached in cached_blocks)])
        if len(cached_blocks) < len(block_ids) or not np.array_equal(np.sort(covered), ids):
            raise Outdated
        copy_keys = np.zeros(len(ids), np.uint64)
        for cached, block_rows in zip(cached_blocks, rows, strict=True):
            copy_keys[block_rows] = cached.copy_keys
        return cls(database, closing, ids, cached_blocks, rows, copy_keys, np.argsort(copy_keys, kind="stable"))

    def leaving_room_for(self, examples: int) -> "FeatureCache":
        """Return this cache, less the features that must make way for a training on so many examples."""
        sizes = [cached.features.packed.nbytes if cached.features else 0 for cached in self._cached_blocks]
        held = sum(len(cached.ids) for cached in self._cached_blocks if cached.features)
        training = _TRAINING_BYTES_A_FEATURE_BYTE * examples * sum(sizes) / max(held, 1)
        fits = np.cumsum(sizes) <= _MEMORY_BYTES - _OTHER_BYTES_A_MESSAGE * len(self._ids) - training
        if not np.any(np.compress(~fits, sizes)):
            return self
        kept = zip(self._cached_blocks, fits, strict=True)
        return replace(self, _cached_blocks=[cached if fit else cached._replace(features=None) for cached, fit in kept])

    def wordings(self, wanted: Bools) -> tuple[Ints, Ints]:
        """Return one wanted row of each wording, and how many have it, in a fixed order that looks random."""
        rows = self._by_copy_key.compress(wanted.take(self._by_copy_key))
        keys = self.copy_keys.take(rows)
        (firsts,) = (keys != np.append(~keys[:1], keys[:-1])).nonzero()
        return rows.take(firsts), np.diff(firsts, append=len(rows))

    def distinct(self, wanted: Bools) -> Ints:
        return self.wordings(wanted)[0]

    def take(self, kind: Kind, rows: Ints) -> tuple[Ints, Features]:
        """Return the features of some messages, and their rows in the order of those features."""
        wanted = np.zeros(len(self._ids), bool)
        wanted[rows] = True
        picks = [(cached, block_rows, np.flatnonzero(wanted[block_rows])) for cached, block_rows in self._of(kind)]
        picks = [pick for pick in picks if len(pick[2])]
        features = Features.gather(kind, ((self._features(cached), some) for cached, _, some in picks))
        return np.concatenate([rows[:0], *(block_rows[some] for _, block_rows, some in picks)]), features

    def each(self, kind: Kind, work: Callable[[Ints, Features], _Result]) -> list[_Result]:
        """Run `work` on the rows and features of every block of one kind."""
        return in_parallel(lambda pair: work(pair[1], self._features(pair[0])), self._of(kind))

    def sketches(self, rows: Ints) -> minhash.Sketches:
        found = np.zeros((len(rows), minhash.SKETCH_SIZE), np.uint8)
        index_of = np.full(len(self.copy_keys), -1, np.int32)
        index_of[rows] = np.arange(len(rows))
        for cached, block_rows in zip(self._cached_blocks, self._rows, strict=True):
            indexes = index_of[block_rows]
            found[indexes[indexes >= 0]] = cached.sketches[indexes >= 0]
        return found

    def similarity(self, kind: Kind, sketch: minhash.Sketches) -> Floats:
        """Return every message's similarity to one sketch."""
        similarities = np.zeros(len(self.copy_keys), np.float32)
        for cached, rows in self._of(kind):
            similarities[rows] = minhash.similarity(cached.sketches, sketch)
        return similarities

    def _of(self, kind: Kind) -> list[tuple[CachedBlock, Ints]]:
        return [
            (cached, rows) for cached, rows in zip(self._cached_blocks, self._rows, strict=True) if cached.kind is kind
        ]

    def _features(self, cached: CachedBlock) -> Features:
        if self._closing.is_set():
            raise Cancelled
        if cached.features:
            return cached.features
        if (block := _read(self._database, self._closing, cached.block_id)) is None:
            raise Outdated
        return block.features


def _read(database: Database, closing: threading.Event, block_id: int) -> Block | None:
    if closing.is_set():
        raise Cancelled
    with database.reading() as connection:
        return feature_store.read(connection, block_id)
