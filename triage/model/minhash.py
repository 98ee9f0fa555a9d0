"""Near-copies, by MinHash: two sketches agree in about the share of features that their messages have in common."""

import numpy as np
from numpy.typing import NDArray

from triage.message import Kind
from triage.model.arrays import Floats, Hashes, Ints, look_up
from triage.model.evidence import BUCKETS

Sketches = NDArray[np.uint8]

SKETCH_SIZE = 64
# Mail needs more, since unrelated mails share footers.
NEAR_COPY = {Kind.SMS: 0.6, Kind.EMAIL: 0.7}
_FEWEST_FEATURES = 12  # "Hi" from a spammer says nothing about "Hi" from a friend
_BANDS = SKETCH_SIZE // 4
_SALTS = np.arange(_BANDS, dtype=np.uint32) * 0x632BE5AB


def sketch(keys: Hashes, floors: Hashes, starts: Ints, sizes: Ints) -> Sketches:
    """Keep a byte of the least feature in each slice of the buckets. A message too short to compare gets zeros.

    The sorted `keys` hold each message's features from its start on, each added to its floor.
    """
    sketches = np.zeros((len(starts), SKETCH_SIZE), np.uint8)
    long = sizes >= _FEWEST_FEATURES
    edges = floors[long, None] + np.arange(0, BUCKETS, BUCKETS // SKETCH_SIZE, dtype=np.uint32)
    least = np.searchsorted(keys, edges)  # an empty slice borrows from the next
    least = np.where(least < (starts + sizes)[long, None], least, starts[long, None])
    sketches[long] = keys[least] % BUCKETS % 255 + 1
    return sketches


def similarity(these: Sketches, those: Sketches) -> Floats:
    agreeing = np.bitwise_count(np.equal(these, those).view(np.uint64))  # eight bytes at a time
    shared: Floats = agreeing @ np.full(SKETCH_SIZE // 8, 1 / SKETCH_SIZE, np.float32) * (these[..., 0] > 0)
    return shared


def bands(sketches: Sketches) -> Hashes:
    """Hash every four bytes. Two sketches share a band with a probability of their similarity to the fourth power."""
    salted = np.ascontiguousarray(sketches).view(np.uint32) + _SALTS
    salted *= np.uint32(0x9E3779B1)
    return salted


class Index:
    """Finds a close match among many sketches. Only those that share a band of four bytes are compared."""

    def __init__(self, sketches: Sketches) -> None:
        self._sketches = sketches
        self._bits = min(max(len(sketches).bit_length() + 9, 17), 22)
        self._rows = np.zeros(2**self._bits, np.int32)
        usable = np.flatnonzero(sketches[:, 0])
        self._rows[self._slots(sketches[usable])] = usable[:, None] + 1

    def _slots(self, sketches: Sketches) -> Hashes:
        return bands(sketches) >> (32 - self._bits)

    def nearest(self, sketches: Sketches) -> tuple[Ints, Floats]:
        """Return the row of each sketch's best match, and their similarity, which is 0 where there is no match."""
        entries = look_up(self._rows, self._slots(sketches)).ravel()
        (hits,) = (entries > 0).nonzero()
        best, best_alike = np.zeros(len(sketches), np.intp), np.zeros(len(sketches), np.float32)
        if not len(hits):
            return best, best_alike
        asked, found = hits // _BANDS, entries[hits] - 1
        alike = similarity(sketches.take(asked, axis=0), self._sketches.take(found, axis=0))
        np.maximum.at(best_alike, asked, alike)
        is_best = alike == best_alike[asked]
        best[asked[is_best]] = found[is_best]
        return best, best_alike
