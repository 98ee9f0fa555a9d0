"""Naive Bayes: count features in spam and in ham, weigh each by its log likelihood ratio, and add the weights up."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage.model.arrays import Bools, Floats, Ints, in_parallel, look_up
from triage.model.evidence import BUCKETS
from triage.model.features import Features

SMOOTHING = 0.7
_LENGTH_POWER = 0.75
_MAGNITUDE_POWER = 0.4
_COUNT_LENGTH_POWER = 0.5
_UNIT = 2.0**-11
_ENCODED_AT_ONCE = 8  # pieces
_IGNORED = 0  # the slot of the features that must weigh nothing


class Weights(NamedTuple):
    """Every feature's weight in a byte, since scoring is as fast as this table is small.

    The byte is a signed square root, which keeps the many small weights as exact as the few large ones.
    """

    roots: NDArray[np.int8]

    @classmethod
    def given(cls, buckets: Ints, weights: Floats, rest: "Weights | None" = None) -> "Weights":
        roots = rest.roots.copy() if rest else np.zeros(BUCKETS, np.int8)
        magnitudes = np.rint(np.sqrt(np.abs(weights) / _UNIT)).clip(max=127).astype(np.int8)
        roots[buckets] = magnitudes * (1 - 2 * (weights < 0).view(np.int8))
        return cls(roots)

    def of(self, buckets: Ints) -> Floats:
        weights = self._in_units(buckets)
        weights *= _UNIT
        return weights

    def group_scores(self, features: Features) -> Floats:
        scores = in_parallel(self._group_scores, (piece for _, piece in features.pieces))
        return np.concatenate(scores) if scores else np.zeros(features.sizes.shape)

    def _in_units(self, buckets: Ints) -> Floats:
        weights = look_up(self.roots, buckets).astype(np.int16)
        weights *= np.abs(weights)
        return weights.astype(np.float32)

    def _group_scores(self, features: Features) -> Floats:
        """Every label runs this over the whole mailbox, so it scales the sums and not each weight."""
        weights = self._in_units(features.buckets())
        sums = features.groups.sums(weights) * _UNIT
        squares = features.groups.sums(np.square(weights, out=weights)) * _UNIT**2
        scores: Floats = sums * _damping(squares, features.sizes.astype(np.float32))
        return scores


class Encoded(NamedTuple):
    """A stretch of messages, with each feature's slot in one `Counts`."""

    rows: slice
    features: Features
    slots: Ints


class Counts:
    """The weighted number of ham and of spam that hold each feature. Only features that occur have a slot."""

    def __init__(self, messages: Sequence[Features], ignored: Ints | None = None) -> None:
        occurs = np.zeros(BUCKETS, bool)
        for features in messages:
            for _, piece in features.pieces:
                occurs[piece.buckets()] = True
        self._ignores_some = ignored is not None and len(ignored) > 0
        if self._ignores_some:
            occurs[ignored] = False
        self._buckets = np.flatnonzero(occurs)
        self._slots = np.zeros(BUCKETS, np.int32)
        self._slots[self._buckets] = np.arange(1, len(self._buckets) + 1, dtype=np.int32)
        self._usual_sizes = np.concatenate([features.sizes for features in messages]).mean(axis=0) + 1
        self._of_feature = np.zeros((len(self._buckets) + 1, 2), np.float32)
        self._of_class = np.full(2, 1e-9)

    def encode(self, features: Features) -> Iterator[Encoded]:
        def encoded(pair: tuple[slice, Features]) -> Encoded:
            return Encoded(*pair, look_up(self._slots, pair[1].buckets()))

        for start in range(0, len(features.pieces), _ENCODED_AT_ONCE):
            yield from in_parallel(encoded, features.pieces[start : start + _ENCODED_AT_ONCE])

    def add(self, messages: Iterable[Encoded], is_spam: Bools, sample_weight: Floats) -> None:
        """Count messages. A negative weight takes them out again."""
        self._of_feature += self._count(messages, is_spam, sample_weight)
        self._of_class += np.bincount(is_spam, sample_weight, 2)

    def add_guesses(self, messages: Sequence[Encoded], is_spam: Bools, sample_weight: Floats) -> None:
        """Count messages that are still to be judged. Their rarest features would only confirm their own guesses."""
        holders = np.bincount(np.concatenate([slots for _, _, slots in messages]), minlength=len(self._of_feature))
        shared = 1 - 1 / np.maximum(holders, 1, dtype=np.float32)
        self._of_feature += self._count(messages, is_spam, sample_weight) * shared[:, None]
        self._of_class += np.bincount(is_spam, sample_weight, 2)

    def weights(self) -> Weights:
        return Weights.given(self._buckets, self._weigh(*self._of_feature[1:].T))

    def group_scores(self, messages: Iterable[Encoded]) -> Floats:
        """Score messages by the counts as they stand."""
        weights = self._weigh(*self._of_feature.T)
        weights[_IGNORED] = 0
        return np.concatenate(
            in_parallel(lambda some: group_scores(look_up(weights, some.slots), some.features), messages)
        )

    def left_out_weights(self, messages: Encoded, is_spam: Bools, sample_weight: Floats) -> Floats:
        """Weigh each message's features with its own counts subtracted.

        The class totals are left whole. Subtracting from those too costs time, and changed no measured figure.
        """
        rows, piece, slots = messages
        ham, spam = look_up(self._of_feature, slots).T
        ham = ham - self._spread(piece, sample_weight[rows] * ~is_spam[rows])
        spam = spam - self._spread(piece, sample_weight[rows] * is_spam[rows])
        weights = self._weigh(ham, spam)
        if self._ignores_some:
            weights[slots == _IGNORED] = 0
        return weights

    def left_out_scores(self, messages: Iterable[Encoded], is_spam: Bools, sample_weight: Floats) -> Floats:
        def score(some: Encoded) -> Floats:
            return group_scores(self.left_out_weights(some, is_spam, sample_weight), some.features)

        return np.concatenate(in_parallel(score, messages))

    def _count(self, messages: Iterable[Encoded], is_spam: Bools, sample_weight: Floats) -> Floats:
        counts = np.zeros_like(self._of_feature)
        for rows, piece, slots in messages:
            cells = is_spam[rows].astype(np.int32).repeat(np.diff(piece.bounds))
            cells += 2 * slots
            np.add.at(counts.reshape(-1), cells, self._spread(piece, sample_weight[rows]))
        return counts

    def _spread(self, features: Features, sample_weight: Floats) -> Floats:
        """Return what each feature of each message counts for: less in a long message, where it says less."""
        by_group = sample_weight[:, None] * ((features.sizes + 1) / self._usual_sizes) ** -_COUNT_LENGTH_POWER
        counts: Floats = by_group.astype(np.float32).ravel().repeat(features.sizes.ravel())
        return counts

    def _weigh(self, ham: Floats, spam: Floats) -> Floats:
        """The MAP estimate of log P(feature | spam) / P(feature | ham). An unseen feature weighs exactly 0."""
        per_ham, per_spam = (self._of_class.sum() / self._of_class).tolist()
        weights: Floats = np.log((spam * per_spam + SMOOTHING) / (ham * per_ham + SMOOTHING))
        return weights


def damping(weights: Floats, features: Features, sizes: Floats | None = None) -> Floats:
    """What the weights of each group of each message are multiplied by. `sizes` counts them, if not all take part.

    Features are not independent, so a plain sum grows overconfident with the number of weights and with their
    magnitude. Dividing by both also makes a message with strong evidence each way come out unsure.
    """
    sizes = features.sizes.astype(np.float32) if sizes is None else sizes
    return _damping(features.groups.sums(weights * weights), sizes)


def _damping(sums_of_squares: Floats, sizes: Floats) -> Floats:
    factors: Floats = (sizes + 0.5) ** -_LENGTH_POWER * ((sums_of_squares + 1) / (sizes + 1)) ** -_MAGNITUDE_POWER
    return factors


def group_scores(weights: Floats, features: Features, sizes: Floats | None = None) -> Floats:
    """Add up the weights, one for each of `features.buckets()`, by message and group."""
    scores: Floats = features.groups.sums(weights) * damping(weights, features, sizes)
    return scores
