"""Turn group scores into honest log odds, with a slope for each group and a baseline."""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, sigmoid

_USUAL_SLOPE = 0.7
_SLOPE_PENALTY = 10.0  # how hard the mean slope is held to the usual one
_GROUP_PENALTY = 3.0  # how hard each group's slope is held to the mean
_BASELINE_PENALTY = 0.1
_MOST_LOPSIDED = 2.0
_DOUBTFUL = 2.0
_LEAST_SMALL_SAMPLE_FACTOR = 0.3  # so that even the first labels visibly tint words


class Calibration(NamedTuple):
    slopes: Floats
    baseline: float

    def log_odds(self, group_scores: Floats) -> Floats:
        return group_scores @ self.slopes + self.baseline

    def scaled(self, factor: float) -> "Calibration":
        return Calibration(self.slopes * factor, self.baseline * factor)


def calibrate(group_scores: Floats, is_spam: Bools) -> Calibration:
    """Fit a ridge logistic regression by Newton's method. The scores must not have seen their own labels."""
    groups = group_scores.shape[1]
    inputs = np.column_stack([group_scores, np.ones(len(is_spam))])
    prior = np.append(np.full(groups, _USUAL_SLOPE), 0)
    penalty = np.diag(np.append(np.full(groups, _GROUP_PENALTY), _BASELINE_PENALTY))
    penalty[:groups, :groups] += _SLOPE_PENALTY / groups**2 - _GROUP_PENALTY / groups
    # A junk folder and a handful of good messages must not teach that nearly everything is spam.
    # Nor may one or two spam teach that it is rare.
    ham, spam = np.bincount(is_spam).tolist()
    sample_weight = np.where(is_spam, min(1, _MOST_LOPSIDED * ham / spam), min(1, _MOST_LOPSIDED * spam**2 / ham))

    fitted = np.zeros(groups + 1)
    for _ in range(30):
        probability = sigmoid(inputs @ fitted)
        gradient = inputs.T @ (sample_weight * (probability - is_spam)) + penalty @ (fitted - prior)
        curvature = inputs.T * (sample_weight * probability * (1 - probability)) @ inputs + penalty
        step = np.linalg.solve(curvature, gradient)
        fitted -= step
        if np.abs(step).max() < 1e-4:
            break
    # A negative slope would paint the words of spam as ham.
    return Calibration(np.maximum(fitted[:-1], 0), float(fitted[-1]))


def logit_scale(is_spam: Bools, left_out: Floats, unlabelled: Floats) -> float:
    """Say how far to stretch the fitted log odds, given those of the examples and of some unlabelled messages.

    Few ham labels understate how much ham varies, so the odds shrink. With many, leave-one-out scores understate the
    full model, and so do examples harder than the rest, so the odds grow.
    """
    ham, spam = int(np.sum(~is_spam)), int(np.sum(is_spam))
    experience = ham / (ham + 25)
    harder = max(float(np.mean(np.abs(left_out) < _DOUBTFUL) - np.mean(np.abs(unlabelled) < _DOUBTFUL)), 0)
    return _small_sample_factor(ham, spam) * (0.6 + experience * (0.65 + 0.8 * experience * harder))


def _small_sample_factor(ham: int, spam: int) -> float:
    """Two or three examples say next to nothing about the rest of their class, least of all spam beside much ham."""
    noise = 4 + min(ham / spam, 50) / 2
    return max(1 / (1 + noise / min(ham, spam) ** 2), _LEAST_SMALL_SAMPLE_FACTOR)
