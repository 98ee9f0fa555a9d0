"""Turn group scores into honest probabilities, with a slope for each group and a baseline for each class."""

from typing import NamedTuple

import numpy as np

from triage.message import Kind
from triage.model.arrays import Floats, Ints
from triage.model.evidence import GROUPS, Group

# The groups of an SMS all read the same few words, so each deserves less say than a mail's.
_USUAL_SLOPE = {Kind.SMS: 0.7, Kind.EMAIL: 2.0}
# Words tell the topic, and the other groups of the text mostly repeat them.
_USUAL_SAY = {Group.WORDS: 2.0, Group.PAIRS: 0.3, Group.LETTER_RUNS: 0.8, Group.SIGNALS: 0.7}
_SLOPE_FIRMNESS = 3.0  # how hard the mean log slope is held to the usual one
_GROUP_FIRMNESS = 25.0  # how hard each group's is held to the mean
_BASELINE_FIRMNESS = 4.0
_BALANCE = 0.4  # 0 lets large classes dominate the fit, and 1 makes all classes count alike
_LONGEST_FIRST_STEP = 0.5


class Calibration(NamedTuple):
    slopes: Floats
    baselines: Floats

    def evidence(self, group_scores: Floats) -> Floats:
        """Return how much of each message speaks for each class. With the baselines, these are the logits."""
        evidence: Floats = np.einsum("mgc,g->mc", group_scores, self.slopes)
        return evidence


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def calibrate(group_scores: Floats, classes: Ints, kind: Kind) -> Calibration:
    """Fit a ridge softmax regression by the Gauss-Newton method. The scores must not have seen their own classes.

    The slopes are fitted as logarithms, since a negative one would turn its group's highlights around.
    """
    count, groups, class_count = group_scores.shape
    usual_slopes = [_USUAL_SLOPE[kind] * _USUAL_SAY.get(group, 1) for group in GROUPS[kind]]
    prior = np.append(np.log(usual_slopes), np.zeros(class_count))
    penalty = np.diag(np.append(np.full(groups, _GROUP_FIRMNESS), np.full(class_count, _BASELINE_FIRMNESS)))
    penalty[:groups, :groups] += _SLOPE_FIRMNESS / groups**2 - _GROUP_FIRMNESS / groups
    sample_weight = np.bincount(classes)[classes, None] ** -_BALANCE
    sample_weight *= count / (sample_weight.sum() or 1)
    truth = np.eye(class_count)[classes]

    fitted = prior.copy()
    longest_step = _LONGEST_FIRST_STEP
    for _ in range(30):
        inputs = group_scores * np.exp(fitted[:groups, None])
        probabilities = softmax(inputs.sum(axis=1) + fitted[groups:])
        inputs -= inputs @ probabilities[:, :, None]
        errors, shares = sample_weight * (probabilities - truth), sample_weight * probabilities
        gradient = np.append(np.einsum("mgc,mc->g", inputs, errors), errors.sum(axis=0))
        step = np.linalg.solve(
            _curvature(inputs, probabilities, shares) + penalty, gradient + penalty @ (fitted - prior)
        )
        length = np.abs(step).max()
        fitted -= step * longest_step / max(length, longest_step)
        longest_step *= 0.85  # the curvature is approximate, so full steps can swing about the optimum for good
        if length < 0.01:
            break
    return Calibration(np.exp(fitted[:groups]), fitted[groups:])


def _curvature(centred_inputs: Floats, probabilities: Floats, shares: Floats) -> Floats:
    """Return the Fisher information of the log slopes and the baselines."""
    weighted = centred_inputs * shares[:, None]
    slopes, both = (weighted @ centred_inputs.transpose(0, 2, 1)).sum(axis=0), weighted.sum(axis=0)
    return np.block([[slopes, both], [both.T, np.diag(shares.sum(axis=0)) - shares.T @ probabilities]])
