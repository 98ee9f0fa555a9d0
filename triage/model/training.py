"""From labelled messages to a Filter. The result depends on the labels alone, never on their order or history."""

from dataclasses import dataclass

import numpy as np

from triage.model.arrays import Bools, Floats, Ints, sigmoid
from triage.model.bayes import Counts, Weights, group_scores
from triage.model.calibration import Calibration, calibrate, logit_scale
from triage.model.features import Features

_BASE_WEIGHT = 0.05
_ROUNDS = 3
_TEMPERATURE = 1.75
_FEWEST_ACTIVE, _MOST_ACTIVE, _NEGLIGIBLE_ERROR = 4000, 10_000, 0.15
_PSEUDO_LABEL_ROUND = 1
_PSEUDO_LABEL_WEIGHT = 0.05
_PSEUDO_LABEL_MARGIN = 0.5
_LABELS_TO_TRUST_GUESSES = 80  # of each class; with few, wrong guesses feed on themselves
_MOST_SPAM_TO_A_HAM = 10
_STAND_IN_SHARE = 0.1
_SUSPICIOUS = 1.5  # log odds against a label


@dataclass(frozen=True)
class Filter:
    weights: Weights
    calibration: Calibration

    def log_odds(self, features: Features) -> Floats:
        scores = [group_scores(self.weights.of(piece.buckets()), piece) for _, piece in features.pieces]
        return self.calibration.log_odds(np.concatenate(scores)) if scores else np.zeros(0)


@dataclass(frozen=True)
class SuspectLabels:
    """The examples whose labels all the others contradict."""

    rows: Ints
    against: Floats  # the log odds against each label
    _features: Features
    _left_out_weights: Floats
    _filter: Filter

    def filter_without(self, index: int) -> Filter:
        """Return the filter as it would be without the label of `rows[index]`."""
        own = slice(*self._features.bounds[index : index + 2])
        buckets = self._features.take(np.array([index])).buckets()
        return Filter(
            Weights.given(buckets, self._left_out_weights[own], self._filter.weights), self._filter.calibration
        )


@dataclass(frozen=True)
class Trained:
    filter: Filter
    suspects: SuspectLabels
    counts: Counts


def train(
    examples: Features, is_spam: Bools, unlabelled: Features | None = None, prior: Counts | None = None
) -> Trained:
    """Count the examples, then repeatedly raise the weight of those with a leave-one-out error.

    The examples need both classes and no copies, since a copy would defeat leave-one-out.
    """
    counts = prior.copy() if prior else Counts()
    sample_weight = np.full(len(examples), _BASE_WEIGHT)
    counts.add(examples, is_spam, sample_weight)
    if unlabelled and (surplus := _surplus_spam(is_spam)):
        _count_as_ham(counts, unlabelled, surplus)
    scores = np.zeros(examples.sizes.shape)
    rows, active = np.arange(len(examples)), examples
    for round_number in range(_ROUNDS + 1):
        if round_number == _ROUNDS - 1:
            rows, active = np.arange(len(examples)), examples
        scores[rows] = counts.left_out_scores(active, is_spam[rows], sample_weight[rows])
        calibration = calibrate(scores, is_spam)
        log_odds = calibration.log_odds(scores)
        if round_number == _ROUNDS:
            break
        errors = np.abs(is_spam - sigmoid(log_odds / _TEMPERATURE))
        wanted = np.clip(np.sum(errors > _NEGLIGIBLE_ERROR), _FEWEST_ACTIVE, _MOST_ACTIVE)
        if len(rows) > 1.2 * wanted:  # the rest are far from the boundary, and would hardly change
            rows = np.sort(np.argsort(-errors, kind="stable")[:wanted])
            active = examples.take(rows)
        if round_number == _PSEUDO_LABEL_ROUND and unlabelled:
            _count_pseudo_labels(counts, calibration, unlabelled, is_spam)
        counts.add(active, is_spam[rows], errors[rows])
        sample_weight[rows] += errors[rows]
    fitted = Filter(counts.weights(), calibration)
    others = fitted.log_odds(unlabelled) if unlabelled else log_odds
    against = np.where(is_spam, -log_odds, log_odds)
    doubted = examples.take(rows := np.flatnonzero(against > _SUSPICIOUS))
    left_out = counts.left_out_weights(doubted, is_spam[rows], sample_weight[rows])
    return Trained(
        Filter(fitted.weights, calibration.scaled(logit_scale(is_spam, log_odds, others))),
        SuspectLabels(rows, against[rows], doubted, left_out, fitted),
        counts,
    )


def unlabelled_wanted(is_spam: Bools) -> int:
    """Say how many unlabelled messages are worth giving to `train`. They stop helping as labels grow."""
    return max(2500 - 3 * (len(is_spam) - _surplus_spam(is_spam)), 0)


def _surplus_spam(is_spam: Bools) -> int:
    return max(int(np.sum(is_spam) - _MOST_SPAM_TO_A_HAM * np.sum(~is_spam)), 0)


def _count_as_ham(counts: Counts, unlabelled: Features, surplus: int) -> None:
    """Beside a junk folder and a handful of ham, everyday words would look like spam. The mailbox stands in for ham.

    It never stands in for spam, which would accuse good mail of any kind that has no label yet.
    """
    sample_weight = _BASE_WEIGHT * _STAND_IN_SHARE * min(surplus / len(unlabelled), 1)
    counts.add(unlabelled, np.zeros(len(unlabelled), bool), np.full(len(unlabelled), sample_weight))


def _count_pseudo_labels(counts: Counts, calibration: Calibration, unlabelled: Features, is_spam: Bools) -> None:
    """Count unlabelled messages a little, under the filter's own guess. They teach it words that no label has."""
    nothing = np.zeros(len(unlabelled))
    log_odds = calibration.log_odds(counts.left_out_scores(unlabelled, nothing > 0, nothing))
    trust = min(np.bincount(is_spam).min() / _LABELS_TO_TRUST_GUESSES, 1)
    counts.add(unlabelled, log_odds > 0, trust * _PSEUDO_LABEL_WEIGHT * (np.abs(log_odds) > _PSEUDO_LABEL_MARGIN))


def examples_among(rows: Ints, copy_keys: Ints, is_spam: Bools) -> Ints:
    """Choose which labelled rows to train on: the first of each wording and class."""
    sides = (rows[is_spam[rows] == side] for side in (False, True))
    return np.concatenate([side[np.unique(copy_keys[side], return_index=True)[1]] for side in sides])
