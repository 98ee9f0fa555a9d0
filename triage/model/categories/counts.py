"""Complement Naive Bayes: a feature speaks for a class by being rare in all the other classes.

Those hold far more examples than the class itself, so the estimate is steady even for a class of five.
"""

import numpy as np

from triage.model.arrays import Floats, Ints, Runs, look_up
from triage.model.categories.weights import Weights, damping, is_read
from triage.model.evidence import BUCKETS
from triage.model.features import Features

_SMOOTHING = 0.25
_LENGTH_POWER = 0.5  # a long example counts for more than a short one, but not in proportion
_BACKGROUND_SHARE = 0.75  # all the unfiled messages together weigh this much of one class
_MOST_UNFILED_IMPORTANCE = 0.05  # or an unfiled message would silence its own words
_MOST_CELLS = 2_000_000  # features times classes, which bounds time and memory
_MOST_SLOTS = 2**16 - 1  # scoring is as fast as the table from buckets to slots is small


class Counts:
    """How often each feature was seen in each class, scaled as if all classes held equally much text.

    Unfiled messages count against every class, so that words which are common in the mailbox speak for none.
    """

    def __init__(self, examples: Features, classes: Ints, unfiled: Features | None) -> None:
        self._classes, self._class_sizes = classes, np.bincount(classes)
        class_count = len(self._class_sizes)
        self._importance, class_mass = _importance(examples, classes)
        most = min(_MOST_CELLS // class_count, _MOST_SLOTS)
        self._slots, slot_count = _number_features(examples, self._importance, most)

        self._counts = np.zeros((slot_count, class_count), np.float32)
        for rows, piece in examples.pieces:
            cells = self._slots_of(piece) * class_count + classes[rows].repeat(np.diff(piece.bounds))
            np.add.at(self._counts.reshape(-1), cells, _for_each_feature(self._importance[rows], piece))
        self._counts[0] = 0

        self._pseudocounts = np.full(slot_count, _SMOOTHING, np.float32)
        if unfiled:
            importance, mass = _importance(unfiled, np.zeros(len(unfiled), np.intp))
            importance *= np.minimum(_BACKGROUND_SHARE * class_mass / np.maximum(mass, 1), _MOST_UNFILED_IMPORTANCE)
            np.add.at(self._pseudocounts, self._slots_of(unfiled), _for_each_feature(importance, unfiled))

    def weights(self) -> Weights:
        return Weights.packed(self._slots, _weigh(self._counts, self._pseudocounts))

    def left_out_scores(self, examples: Features, rows: Ints) -> Floats:
        """Score some examples, by group and class, each as if it had never been counted."""
        scores = []
        for part in np.array_split(rows, 1 + len(rows) * len(self._class_sizes) // 400):
            features, classes = examples.take(part), self._classes[part]
            slots, lengths = self._slots_of(features), np.diff(features.bounds)
            counts = look_up(self._counts, slots)
            own = np.arange(len(slots)), classes.repeat(lengths)
            remaining = np.maximum(counts[own] - _for_each_feature(self._importance[part], features), 0)
            sizes = self._class_sizes[classes]
            counts[own] = remaining * (sizes / np.maximum(sizes - 1, 1)).repeat(lengths)  # the rest fill its place
            weights, groups = _weigh(counts, look_up(self._pseudocounts, slots)), Runs(features.sizes)
            sums = np.stack([groups.sums(column) for column in weights.T], axis=2)
            scores.append(sums * damping(features)[:, :, None])
        return np.concatenate(scores)

    def _slots_of(self, features: Features) -> Ints:
        return look_up(self._slots, features.buckets()).astype(np.intp)


def _weigh(counts: Floats, pseudocounts: Floats) -> Floats:
    """Return log (count in all classes / count in the other classes). It is 0 for a class that lacks the feature."""
    totals = counts @ np.ones(counts.shape[1], np.float32) + pseudocounts
    weights: Floats = totals[:, None] - counts
    np.divide(totals[:, None], weights, out=weights)
    np.log(weights, out=weights)
    return weights


def _number_features(examples: Features, importance: Floats, most: int) -> tuple[Ints, int]:
    """Give a slot to each feature of the examples, or to the `most` with the largest counts. Slot 0 is for the rest."""
    totals = np.zeros(BUCKETS, np.float32)
    for rows, piece in examples.pieces:
        np.add.at(totals, piece.buckets(), _for_each_feature(importance[rows], piece))
    kept = np.flatnonzero(totals > 0)
    if len(kept) > most:
        kept = kept[totals[kept] > np.partition(totals[kept], -most - 1)[-most - 1]]
    slots = np.zeros(BUCKETS, np.uint16)
    slots[kept] = np.arange(1, len(kept) + 1)
    return slots, len(kept) + 1


def _importance(examples: Features, classes: Ints) -> tuple[Floats, Floats]:
    """Return what a feature counts for, by example and group, and the mass that every class then has in each group."""
    importance = np.maximum(examples.sizes, 1) ** -_LENGTH_POWER
    importance *= is_read(examples.kind) / importance.mean(axis=0)
    masses = np.stack([np.bincount(classes, group) for group in (importance * examples.sizes).T], axis=1)
    mass = masses.mean(axis=0)
    return (importance * mass / np.maximum(masses[classes], 1e-9)).astype(np.float32), mass


def _for_each_feature(by_group: Floats, features: Features) -> Floats:
    return by_group.ravel().repeat(features.sizes.ravel())
