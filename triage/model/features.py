"""The evidence of many messages of one kind, packed into arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from triage.message import Kind, Message
from triage.model import minhash
from triage.model.arrays import Bools, Hashes, Ints, Runs
from triage.model.evidence import (
    BUCKET_BITS,
    BUCKETS,
    GROUPS,
    FeatureSpans,
    Group,
    Passage,
    feature_spans,
    hashed_names,
)
from triage.model.signals import Signal

_CACHE_FRIENDLY_BATCH = {Kind.SMS: 256, Kind.EMAIL: 64}
_WIDTH = 3
_FLAG_BITS = {Kind.SMS: 0, Kind.EMAIL: len(Passage)}
_BOTH_PASSAGES = Passage.OPENING.value | Passage.CLOSING.value
_PIECE = 200_000  # features handled at a time, to stay in the processor's cache
_COMPARED_BY = {Kind.SMS: Group.LETTER_RUNS, Kind.EMAIL: Group.PAIRS}


@dataclass(frozen=True)
class Features:
    kind: Kind
    packed: NDArray[np.uint8]  # three bytes for each feature (its bucket under its `Passage` flags), then one to spare
    sizes: NDArray[np.uint16]  # how many there are, by message and group
    copy_keys: NDArray[np.uint64]  # equal where the wording and the links' hosts are, numbers aside
    sketches: minhash.Sketches

    def __len__(self) -> int:
        return len(self.sizes)

    def buckets(self) -> Ints:
        """Return the features present, message after message and group after group."""
        buckets = self._overlapping().astype(np.intp)
        buckets &= BUCKETS - 1
        return buckets

    def lie_in(self, passage: Passage) -> Bools:
        """Say of each of `buckets()` whether it occurs in a passage."""
        inside: Bools = self._overlapping() & (passage << BUCKET_BITS) != 0
        return inside

    def group(self, group: Group, rows: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """Return one group's buckets in some rows, in order, each with its row's index in `rows`."""
        column, sizes = GROUPS[self.kind].index(group), self.sizes[rows].astype(np.intp)
        starts, counts = self.bounds[rows] + sizes[:, :column].sum(axis=1), sizes[:, column].clip(0, most)
        positions = np.arange(counts.sum()) + (starts - (np.cumsum(counts) - counts)).repeat(counts)
        return np.arange(len(rows)).repeat(counts), (self._overlapping()[positions] & BUCKETS - 1).astype(np.intp)

    def have(self, signal: Signal, rows: Ints) -> Bools:
        owners, buckets = self.group(Group.SIGNALS, rows)
        (wanted,) = FeatureSpans(Group.SIGNALS, "signals", hashed_names([[signal]])).buckets()
        return np.isin(np.arange(len(rows)), owners[buckets == wanted])

    def _overlapping(self) -> Ints:
        """View each feature as four bytes, of which the last belongs to the next."""
        return np.ndarray(len(self.packed) // _WIDTH, "<u4", self.packed, strides=_WIDTH)

    @cached_property
    def bounds(self) -> Ints:
        """Where each message's buckets begin, and where the last ones end."""
        group_ends = np.cumsum(self.sizes, dtype=np.intp).reshape(self.sizes.shape)
        return np.concatenate([[0], group_ends[:, -1]])

    @cached_property
    def groups(self) -> Runs:
        """Adds up a value for each of `buckets()`, by message and group."""
        return Runs(self.sizes)

    def take(self, rows: Ints) -> "Features":
        return self.gather(self.kind, [(self, rows)])

    @cached_property
    def pieces(self) -> list[tuple[slice, "Features"]]:
        """Stretches of rows, which share this one's memory."""
        pieces = []
        cuts = np.searchsorted(self.bounds, np.arange(_PIECE, self.bounds[-1], _PIECE)).tolist()
        for start, end in pairwise(sorted({0, *cuts, len(self)})):
            rows, packed = slice(start, end), self.packed[_WIDTH * self.bounds[start] : _WIDTH * self.bounds[end] + 1]
            pieces.append(
                (rows, Features(self.kind, packed, self.sizes[rows], self.copy_keys[rows], self.sketches[rows]))
            )
        return pieces

    @classmethod
    def gather(cls, kind: Kind, picks: Iterable[tuple["Features", Ints]]) -> Self:
        """Copy some rows of each of several others. Only one of those is held at a time."""
        packed = bytearray()  # grows in place, where a list of parts would need the memory twice
        sizes = [np.zeros((0, len(GROUPS[kind])), np.uint16)]
        copy_keys, sketches = [np.zeros(0, np.uint64)], [np.zeros((0, minhash.SKETCH_SIZE), np.uint8)]
        for features, rows in picks:
            source, bounds = features.packed.data, _WIDTH * features.bounds
            is_first = np.diff(rows, prepend=-2) != 1  # of neighbouring rows, which are copied together
            starts, ends = bounds[rows[is_first]], bounds[rows[np.roll(is_first, -1)] + 1]
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                packed += source[start:end]
            sizes.append(features.sizes[rows])
            copy_keys.append(features.copy_keys[rows])
            sketches.append(features.sketches[rows])
        packed.append(0)
        joined = np.concatenate(sizes), np.concatenate(copy_keys), np.concatenate(sketches)
        return cls(kind, np.frombuffer(packed, np.uint8), *joined)


def batch_size(kind: Kind) -> int:
    """A batch's row, group, bucket and flags share one 32-bit key, which sorts twice as fast as 64 bits."""
    return min(_CACHE_FRIENDLY_BATCH[kind], (1 << (32 - BUCKET_BITS - _FLAG_BITS[kind])) // len(GROUPS[kind]))


def extract(messages: Sequence[Message], kind: Kind) -> Features:
    size = batch_size(kind)
    if 0 < len(messages) <= size:
        return _extract_batch(messages, kind)
    batches = (messages[start : start + size] for start in range(0, len(messages), size))
    return Features.gather(kind, ((_extract_batch(batch, kind), np.arange(len(batch))) for batch in batches))


def _extract_batch(messages: Sequence[Message], kind: Kind) -> Features:
    groups = GROUPS[kind]
    flagged = _distinct_keys(messages, kind)
    keys = flagged >> _FLAG_BITS[kind]
    floors = np.arange(len(messages) * len(groups), dtype=np.uint32) << BUCKET_BITS
    starts = keys.searchsorted(floors)
    sizes = np.append(starts[1:], len(keys)) - starts
    buckets = keys & (BUCKETS - 1)

    flagged &= (1 << _FLAG_BITS[kind]) - 1
    flagged <<= BUCKET_BITS
    flagged |= buckets
    packed = np.zeros(_WIDTH * len(buckets) + 1, np.uint8)
    packed[2::_WIDTH] = flagged >> 16
    np.ndarray(len(buckets), "<u2", packed, strides=_WIDTH)[:] = flagged
    cubes = buckets.astype(np.uint64)
    cubes *= cubes * cubes
    digests = Runs(sizes.reshape(-1, len(groups))).sums(cubes)
    wording = [index for index, group in enumerate(groups) if group in (Group.PAIRS, Group.SUBJECT, Group.LINKS)]
    compared = slice(groups.index(_COMPARED_BY[kind]), None, len(groups))
    return Features(
        kind,
        packed,
        sizes.astype(np.uint16).reshape(-1, len(groups)),
        digests[:, wording].sum(axis=1) * np.uint64(0x9E3779B97F4A7C15),
        minhash.sketch(keys, floors[compared], starts[compared], sizes[compared]),
    )


def _distinct_keys(messages: Sequence[Message], kind: Kind) -> Hashes:
    """Return each feature's row, group, bucket and the passages that it occurs in, as one sorted key."""
    groups, flag_bits, parts = GROUPS[kind], _FLAG_BITS[kind], []
    for found in feature_spans(messages, kind):
        keys = found.spans.rows * np.uint32(len(groups) << BUCKET_BITS)
        keys += groups.index(found.group) << BUCKET_BITS
        keys |= found.buckets()
        keys <<= flag_bits
        if found.passages is not None:
            keys |= found.passages
        parts.append(keys)
    flagged = np.concatenate(parts)
    flagged.sort()
    # A feature is present or absent, however often it occurs. Its last occurrence has the highest flags.
    changes = np.full(len(flagged), 1 << flag_bits, np.uint32)
    np.bitwise_xor(flagged[:-1], flagged[1:], out=changes[:-1])
    (last,) = (changes >= 1 << flag_bits).nonzero()
    distinct = flagged.take(last)
    if flag_bits:
        distinct[last.searchsorted((changes == _BOTH_PASSAGES).nonzero()[0])] |= _BOTH_PASSAGES
    return distinct
