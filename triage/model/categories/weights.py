"""Every feature's weight for every class, packed so that one addition serves three classes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage.message import Kind
from triage.model.arrays import Bools, Floats, Ints, look_up
from triage.model.evidence import GROUPS, Group
from triage.model.features import Features

_LENGTH_POWER = 0.7
# A weight takes 8 bits of a 21-bit field, which leaves room to add up 8,192 of the very largest.
_LEVELS, _FIELD_BITS, _FIELDS = 255, 21, 3


class Weights(NamedTuple):
    slots: Ints  # of each bucket
    words: NDArray[np.int64]  # by three classes, and slot
    unit: float
    class_count: int

    @classmethod
    def packed(cls, slots: Ints, weights: Floats) -> "Weights":
        """Take weights by slot and class. None is negative."""
        slot_count, class_count = weights.shape
        unit = float(weights.max()) / _LEVELS or 1.0
        levels = (weights * np.float32(1 / unit) + np.float32(0.5)).astype(np.uint8)
        words = np.zeros((-(-class_count // _FIELDS), slot_count), np.int64)
        for number, column in enumerate(levels.T):
            words[number // _FIELDS] |= column.astype(np.int64) << _FIELD_BITS * (number % _FIELDS)
        return cls(slots, words, unit, class_count)

    def of(self, buckets: Ints, number: int) -> Floats:
        """Return the weights of some features for one class."""
        return self.unit * _field(self.words[number // _FIELDS, self.slots[buckets]], number)

    def group_scores(self, features: Features) -> Floats:
        """Add up the weights, by message, group and class."""
        slots = look_up(self.slots, features.buckets()).astype(np.intp)
        sums = [features.groups.sums(look_up(words, slots)) for words in self.words]
        scores = np.array([_field(sums[number // _FIELDS], number) for number in range(self.class_count)], np.float64)
        scores *= self.unit * damping(features)
        return scores.transpose(1, 2, 0)


def is_read(kind: Kind) -> Bools:
    """Say which groups count. A mail's word pairs and shapes would take most slots, and tell no more than its words."""
    return np.array([kind is Kind.SMS or group not in (Group.PAIRS, Group.SHAPE_RUNS) for group in GROUPS[kind]])


def damping(features: Features) -> Floats:
    """What each group's sum is multiplied by. Features are not independent, so a plain sum is overconfident."""
    factors: Floats = (features.sizes + 1.0) ** -_LENGTH_POWER * is_read(features.kind)
    return factors


def _field(words: NDArray[np.int64], number: int) -> NDArray[np.int64]:
    field: NDArray[np.int64] = (words >> _FIELD_BITS * (number % _FIELDS)) & (2**_FIELD_BITS - 1)
    return field
