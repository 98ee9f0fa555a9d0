"""From labelled messages to a Filter. The result depends on the labels alone, never on their order or history."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, Ints, sigmoid
from triage.model.bayes import Counts, Weights
from triage.model.calibration import calibrate
from triage.model.families import lone_spam
from triage.model.features import Features
from triage.model.filter import Filter, usual_envelope
from triage.model.leaks import leaking_buckets
from triage.model.self_training import SelfTraining
from triage.model.slopes import fit_slopes

_BASE_WEIGHT = 0.05
_ROUNDS = 3
_PSEUDO_LABEL_ROUND = 1
_TEMPERATURE = 1.75
# Of a large training set, only the hardest examples and a sample of the rest are reweighted.
MOST_REWEIGHTED_WHOLE = 6000
_FEWEST_HARD, _MOST_HARD, _EASY_SAMPLE, _NEGLIGIBLE_ERROR = 3000, 10_000, 1500, 0.15

_SUSPICIOUS = 1.5  # log odds against a label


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
        return Filter(Weights.given(buckets, self._left_out_weights[own], self._filter.weights), self._filter.linear)


class Trained(NamedTuple):
    filter: Filter
    suspects: SuspectLabels
    unlabelled_log_odds: Floats
    # Of the reweighted examples, which are all unless there are more than MOST_REWEIGHTED_WHOLE.
    left_out: Floats  # log odds by the other labels
    reliability: Floats


class _Active(NamedTuple):
    """The examples that are reweighted, and how many each one stands for."""

    rows: Ints
    stands_for: Floats


def train(
    examples: Features,
    is_spam: Bools,
    unlabelled: Features | None = None,
    *,
    is_imported: Bools | None = None,
    starter: Filter | None = None,
) -> Trained:
    """Count the examples, then repeatedly raise the weight of those with a leave-one-out error.

    The examples need both classes and no copies, since a copy would defeat leave-one-out. Those whose labels are
    imported, and seem wrong, are set aside.
    """
    unlabelled = unlabelled or examples.take(np.zeros(0, np.intp))
    is_imported = np.zeros(len(examples), bool) if is_imported is None else is_imported
    # A lone spam would accuse all of its kind, so it teaches little. Its near-copies follow it anyway.
    is_lone, of_its_kind = lone_spam(examples, is_spam & ~is_imported, unlabelled)
    counts = Counts([examples, unlabelled], np.append(leaking_buckets(examples, is_spam), of_its_kind))
    counts.add(counts.encode(examples), is_spam, np.full(len(examples), _BASE_WEIGHT))
    self_training = SelfTraining(counts, unlabelled, is_spam, starter)
    self_training.stand_in_for_ham(_BASE_WEIGHT)

    rows, stands_for = _choose_active(counts, examples, is_spam)
    if len(rows) < len(examples):
        examples, is_spam, is_imported = examples.take(rows), is_spam[rows], is_imported[rows]
    encoded, sample_weight = list(counts.encode(examples)), np.full(len(rows), _BASE_WEIGHT)
    boosted, may_boost = sample_weight, ~is_lone[rows]
    for round_number in range(_ROUNDS + 1):
        scores = counts.left_out_scores(encoded, is_spam, sample_weight)
        linear, reliability = fit_slopes(examples.kind, scores, is_spam, is_imported, stands_for)
        left_out = linear(scores)
        against = np.where(is_spam, -left_out, left_out)
        if round_number == _ROUNDS:
            break
        if round_number == _PSEUDO_LABEL_ROUND:
            self_training.add_pseudo_labels(linear)
        boosted = boosted + may_boost * sigmoid(against / _TEMPERATURE)
        counts.add(encoded, is_spam, boosted * reliability - sample_weight)
        sample_weight = boosted * reliability

    weights = counts.weights()
    others = weights.group_scores(unlabelled)
    slope, centre, trust = calibrate(left_out, is_spam, stands_for, linear(others))
    calibrated = linear.rescaled(slope, centre)
    doubted = np.flatnonzero(against > _SUSPICIOUS)
    features = examples.take(doubted)
    own = (counts.left_out_weights(some, is_spam[doubted], sample_weight[doubted]) for some in counts.encode(features))
    suspects = SuspectLabels(
        rows[doubted], against[doubted], features, np.concatenate([np.zeros(0), *own]), Filter(weights, linear)
    )
    envelope = usual_envelope(examples.kind, calibrated, scores[~is_spam], (stands_for * reliability)[~is_spam])
    filter = Filter(weights, calibrated, trust, envelope)
    return Trained(
        filter, suspects, filter.trusted(calibrated(others)), filter.trusted(calibrated(scores)), reliability
    )


def _choose_active(counts: Counts, examples: Features, is_spam: Bools) -> _Active:
    everything = np.arange(len(examples))
    if len(examples) <= MOST_REWEIGHTED_WHOLE:
        return _Active(everything, np.ones(len(examples)))
    # At the base weight an example hardly sways its own score, so leave-one-out is not worth its time here.
    scores = counts.weights().group_scores(examples)
    by_key = np.argsort(examples.copy_keys, kind="stable")  # looks random, and is always the same
    sample = np.concatenate([by_key[is_spam[by_key] == side][:_EASY_SAMPLE] for side in (False, True)])
    class_shares = np.bincount(is_spam) / np.bincount(is_spam[sample])
    no_noise = np.zeros(len(sample), bool)
    linear, _ = fit_slopes(examples.kind, scores[sample], is_spam[sample], no_noise, class_shares[1 * is_spam[sample]])
    errors = np.abs(is_spam - sigmoid(linear(scores) / _TEMPERATURE))
    hard_count = np.clip(np.sum(errors > _NEGLIGIBLE_ERROR), _FEWEST_HARD, _MOST_HARD)
    stands_for = np.zeros(len(examples))
    stands_for[np.argsort(-errors, kind="stable")[:hard_count]] = 1
    for side in (False, True):
        easy = by_key[(stands_for[by_key] == 0) & (is_spam[by_key] == side)]
        stands_for[easy[: _EASY_SAMPLE // 2]] = max(len(easy) / (_EASY_SAMPLE // 2), 1)
    rows = np.flatnonzero(stands_for)
    return _Active(rows, stands_for[rows])


def examples_among(rows: Ints, copy_keys: Ints, is_spam: Bools) -> Ints:
    """Choose which labelled rows to train on: the first of each wording and class."""
    sides = (rows[is_spam[rows] == side] for side in (False, True))
    return np.concatenate([side[np.unique(copy_keys[side], return_index=True)[1]] for side in sides])
