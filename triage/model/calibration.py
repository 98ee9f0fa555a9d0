"""Turn scores into honest log odds, by the shape of their distribution over the whole mailbox.

Review asks at the boundary, where labels say little about how sure a score far from it is. The mailbox says more: its
scores form a mode for each class. Two Laplace distributions with deviations `a` and `b` give log odds that rise at a
slope of `√2 (1/a + 1/b)` between their modes, so narrow modes far apart make for sure verdicts.
"""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, sigmoid

_LEAST_VARIANCE = 0.05
_PRIOR_VARIANCE, _PRIOR_MESSAGES = 2.0, 3.0  # so that a mode of a few messages is not taken to be narrow
# These were fitted to held-out messages of several corpora, at many stages of labelling.
_SLOPE = 1.35
_SELECTION_GAIN = 0.5
_HALF_TRUSTED_AT = 2.5  # labels of the rarer class
_MIDPOINT_SHARE = 0.4
_HAM_ALLOWANCE, _SPAM_ALLOWANCE = 1.2, 0.6


class Mode(NamedTuple):
    mean: float
    deviation: float


class Calibration(NamedTuple):
    """The log odds are `slope * (score - centre)`."""

    slope: float
    centre: float


def calibrate(left_out: Floats, is_spam: Bools, stands_for: Floats, unlabelled: Floats) -> Calibration:
    """Take the examples' leave-one-out scores, and the scores of some unlabelled messages."""
    scores, counts = np.append(left_out, unlabelled), np.append(stands_for, np.ones(len(unlabelled)))
    ham, spam = (_mode(scores, counts * sigmoid(sign * 2 * scores)) for sign in (-1, 1))
    ham_labels, spam_labels = np.bincount(is_spam, stands_for, 2).tolist()
    fewest = min(ham_labels, spam_labels)

    # Labels that were picked near the boundary have placed it better than as many random ones would.
    is_near = np.abs(scores) < (spam.mean - ham.mean) / 4
    selection = np.average(is_near[: len(left_out)], weights=stands_for) - np.average(is_near, weights=counts)
    slope = _SLOPE * (1 / ham.deviation + 1 / spam.deviation) * np.exp(_SELECTION_GAIN * selection)

    # A class with few labels has kinds that none of them shows, so it gets the benefit of the doubt.
    allowance = _HAM_ALLOWANCE / np.sqrt(ham_labels) - _SPAM_ALLOWANCE / np.sqrt(spam_labels)
    centre = _MIDPOINT_SHARE * (ham.mean + spam.mean) / 2 + allowance
    return Calibration(float(slope * fewest / (fewest + _HALF_TRUSTED_AT)), float(centre))


def _mode(scores: Floats, membership: Floats) -> Mode:
    size = membership.sum() + 1e-9
    mean = membership @ scores / size
    variance = (membership @ (scores - mean) ** 2 + _PRIOR_MESSAGES * _PRIOR_VARIANCE) / (size + _PRIOR_MESSAGES)
    return Mode(float(mean), float(np.sqrt(variance + _LEAST_VARIANCE)))
