"""Naive Bayes: count features in spam and in ham, weigh each by its log likelihood ratio, and add the weights up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage.model.arrays import Bools, Floats, Ints, in_parallel, look_up
from triage.model.evidence import BUCKETS
from triage.model.features import Features

SMOOTHING = 0.5
_LENGTH_POWER = 0.75
_MAGNITUDE_POWER = 0.4
_UNIT = 2.0**-11


class Weights(NamedTuple):
    """Every feature's weight in a byte, since scoring is as fast as this table is small.

    The byte is a signed square root, which keeps the many small weights as exact as the few large ones.
    """

    roots: NDArray[np.int8]

    @classmethod
    def given(cls, buckets: Ints, weights: Floats, rest: "Weights | None" = None) -> "Weights":
        roots = rest.roots.copy() if rest else np.zeros(BUCKETS, np.int8)
        roots[buckets] = np.copysign(np.rint(np.sqrt(np.abs(weights) / _UNIT)).clip(max=127), weights)
        return cls(roots)

    def of(self, buckets: Ints) -> Floats:
        roots = look_up(self.roots, buckets)
        weights: Floats = np.multiply(roots, np.abs(roots), dtype=np.int16).astype(np.float32)
        weights *= _UNIT
        return weights


class Counts:
    """How much ham and how much spam each feature was seen in. Messages count by their sample weight."""

    def __init__(self) -> None:
        self.of_feature = np.zeros((BUCKETS, 2), np.float32)
        self.of_class = np.full(2, 1e-9)

    def copy(self) -> "Counts":
        copied = Counts()
        copied.of_feature, copied.of_class = self.of_feature.copy(), self.of_class.copy()
        return copied

    def add(self, features: Features, is_spam: Bools, sample_weight: Floats) -> None:
        for rows, piece in features.pieces:
            lengths = np.diff(piece.bounds)
            cells = 2 * piece.buckets() + is_spam[rows].repeat(lengths)
            np.add.at(self.of_feature.reshape(-1), cells, sample_weight[rows].astype(np.float32).repeat(lengths))
        self.of_class += np.bincount(is_spam, sample_weight, 2)

    def weigh(self, ham: Floats, spam: Floats) -> Floats:
        """The MAP estimate of log P(feature | spam) / P(feature | ham). An unseen feature weighs exactly 0."""
        ham_share, spam_share = (self.of_class / self.of_class.sum()).tolist()
        weights: Floats = np.log((spam / spam_share + SMOOTHING) / (ham / ham_share + SMOOTHING))
        return weights

    def weights(self) -> Weights:
        seen = np.flatnonzero(self.of_feature.view(np.uint64) != 0)  # both counts at once
        return Weights.given(seen, self.weigh(*look_up(self.of_feature, seen).T))

    def left_out_weights(self, features: Features, is_spam: Bools, sample_weight: Floats) -> Floats:
        """Weigh each message's features with its own counts subtracted.

        The class totals are left whole, so that all messages are weighed on one scale whatever their labels.
        """
        lengths = np.diff(features.bounds)
        ham, spam = look_up(self.of_feature, features.buckets()).T
        ham = ham - (sample_weight * ~is_spam).astype(np.float32).repeat(lengths)
        spam = spam - (sample_weight * is_spam).astype(np.float32).repeat(lengths)
        return self.weigh(ham, spam)

    def left_out_scores(self, features: Features, is_spam: Bools, sample_weight: Floats) -> Floats:
        def score(part: tuple[slice, Features]) -> Floats:
            rows, piece = part
            return group_scores(self.left_out_weights(piece, is_spam[rows], sample_weight[rows]), piece)

        return np.concatenate(in_parallel(score, features.pieces))


def damping(weights: Floats, features: Features) -> Floats:
    """What the weights of each group of each message are multiplied by.

    Features are not independent, so a plain sum grows overconfident with the number of weights and with their
    magnitude. Dividing by both also makes a message with strong evidence each way come out unsure.
    """
    sizes = features.sizes.astype(np.float32)
    mean_square = (features.groups.sums(weights * weights) + 1) / (sizes + 1)
    factors: Floats = np.maximum(sizes, 1) ** -_LENGTH_POWER * mean_square**-_MAGNITUDE_POWER
    return factors


def group_scores(weights: Floats, features: Features) -> Floats:
    """Add up the weights, one for each of `features.buckets()`, by message and group."""
    scores: Floats = features.groups.sums(weights) * damping(weights, features)
    return scores
