"""Combine the groups' scores by logistic regression, and estimate which imported labels are wrong."""

from typing import NamedTuple

import numpy as np

from triage.message import Kind
from triage.model.arrays import Bools, Floats, sigmoid
from triage.model.evidence import GROUPS, Group

_USUAL_SLOPE = 0.7
# Relative to the usual slope. Groups of a few features are noisy, and whole addresses serve only the categories.
_SCALES = {
    Kind.SMS: {Group.SHAPES: 1.2, Group.LETTER_RUNS: 0.8, Group.SIGNALS: 1.3, Group.LINKS: 0.3},
    Kind.EMAIL: {
        Group.SENDER: 1.4,
        Group.LETTER_RUNS: 0.7,
        Group.SHAPE_RUNS: 0.7,
        Group.SUBJECT: 0.5,
        Group.SIGNALS: 0.4,
        Group.LINKS: 0.1,
        Group.PEOPLE: 0.0,
    },
}
_MEAN_PENALTY = 10.0  # pulls the mean slope to the usual one
_GROUP_PENALTY = 10.0  # pulls each group's slope to the mean
_BASELINE_PENALTY = 0.1
_MOST_IMBALANCE = 2.0
_FIRST_NOISE_RATE = 0.05
_HARD_SHARE = 0.01  # of each class, that may look mislabelled only because it is hard
_FEWEST_FOR_NOISE = 20  # labels of each class
_MOST_STEPS, _TOLERANCE = 40, 0.005


class Linear(NamedTuple):
    slopes: Floats
    baseline: float

    def __call__(self, group_scores: Floats) -> Floats:
        # Unlike a matrix product, this rounds alike in any batch.
        sums: Floats = np.einsum("mg,g->m", group_scores, self.slopes)
        return sums + self.baseline

    def rescaled(self, factor: float, centre: float) -> "Linear":
        """Return the function `factor * (self(scores) - centre)`."""
        return Linear(self.slopes * factor, (self.baseline - centre) * factor)


class Fit(NamedTuple):
    linear: Linear
    reliability: Floats  # the probability that each label is right


def fit_slopes(kind: Kind, group_scores: Floats, is_spam: Bools, is_imported: Bools, stands_for: Floats) -> Fit:
    """Fit a ridge logistic regression by Newton's method. The scores must not have seen their own labels.

    A provider's folders are wrong now and then, so each class of imported labels has a rate of noise, fitted by
    expectation-maximisation. `stands_for` is the number of examples that each row represents.
    """
    scales = np.array([_SCALES[kind].get(group, 1) for group in GROUPS[kind]])
    inputs = np.column_stack([group_scores * scales, np.ones(len(is_spam))])
    prior, penalty = np.append(np.full(len(scales), _USUAL_SLOPE), 0), _penalty(len(scales))
    sample_weight = stands_for * _class_weights(is_spam, stands_for)
    may_be_wrong = is_imported & (np.bincount(is_spam).min() >= _FEWEST_FOR_NOISE)

    fitted, reliability = np.zeros(len(prior)), np.ones(len(is_spam))
    flip_rates = np.full(2, _FIRST_NOISE_RATE)  # of true ham and of true spam
    for step_number in range(_MOST_STEPS):
        probability = sigmoid(inputs @ fitted)
        if step_number > 2 and may_be_wrong.any():
            reliability = np.where(may_be_wrong, _reliability(probability, is_spam, flip_rates), 1)
            flip_rates = _flip_rates(reliability, is_spam, stands_for * may_be_wrong)
        target = np.where(is_spam, reliability, 1 - reliability)
        gradient = inputs.T @ (sample_weight * (probability - target)) + penalty @ (fitted - prior)
        curvature = inputs.T * (sample_weight * probability * (1 - probability)) @ inputs + penalty
        # Slopes stop at 0, since a negative one would tint the words of spam as ham.
        is_free = (fitted > 0) | (gradient < 0) | (step_number == 0)
        is_free[-1] = True
        step = np.linalg.solve(curvature[np.ix_(is_free, is_free)], gradient[is_free])
        fitted[is_free] -= step
        fitted[:-1] = np.maximum(fitted[:-1], 0)
        if step_number > 2 and np.abs(step).max() < _TOLERANCE:
            break
    return Fit(Linear(fitted[:-1] * scales, float(fitted[-1])), reliability)


def _penalty(groups: int) -> Floats:
    penalty = np.diag(np.append(np.full(groups, _GROUP_PENALTY), _BASELINE_PENALTY))
    penalty[:groups, :groups] += _MEAN_PENALTY / groups**2 - _GROUP_PENALTY / groups
    return penalty


def _class_weights(is_spam: Bools, stands_for: Floats) -> Floats:
    """A junk folder and a few ham must not teach that nearly all is spam, nor one or two spam that it is rare."""
    ham, spam = np.bincount(is_spam, stands_for).tolist()
    return np.where(is_spam, min(1, _MOST_IMBALANCE * ham / spam), min(1, _MOST_IMBALANCE * spam**2 / ham))


def _reliability(probability: Floats, is_spam: Bools, flip_rates: Floats) -> Floats:
    """The E step: by Bayes' rule, the probability that each label is the true class."""
    own_class = is_spam.astype(np.intp)
    agreement = np.where(is_spam, probability, 1 - probability) + 1e-12
    right: Floats = agreement * (1 - flip_rates[own_class])
    wrong: Floats = (1 - agreement).clip(min=0) * flip_rates[1 - own_class]
    return right / (right + wrong)


def _flip_rates(reliability: Floats, is_spam: Bools, stands_for: Floats) -> Floats:
    """The M step: the share of each true class that carries the other label."""
    kept = np.bincount(is_spam, stands_for * reliability, 2)
    flipped = np.bincount(~is_spam, stands_for * (1 - reliability), 2)
    rates: Floats = ((flipped - 1) / (kept + flipped + 1) - _HARD_SHARE).clip(0, 0.4)
    return rates
