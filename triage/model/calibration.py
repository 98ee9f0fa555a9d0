"""Turn scores into honest log odds, by the shape of their distribution over the whole mailbox.

Review asks at the boundary, where labels say little about how sure a score far from it is. The mailbox says more: its
scores form a mode for each class. Two Laplace distributions with deviations `a` and `b` give log odds that rise in
proportion to `1/a + 1/b` between their modes, so narrow modes far apart make for sure verdicts.
"""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, sigmoid

_PRIOR_VARIANCE, _PRIOR_MESSAGES = 2.0, 3.0  # so that a mode of a few messages is not taken to be narrow
# These were fitted to held-out messages of several corpora, at many stages of labelling.
_SLOPE = 1.85
_ADDED_VARIANCE = 0.55  # however narrow a mode is, some of its class stray
_SELECTION_GAIN = 0.45
_SELF_TRAINING_DISCOUNT = 0.24
_MIDPOINT_SHARE, _LEAN_TO_HAM = 0.3, 0.1
_HAM_LABELS_FOR_HALF_TRUST, _SPAM_LABELS_FOR_HALF_TRUST = 13, 1.5
_MOST_TRUST_IN_SPAM = 0.91  # losing good mail costs more


class Mode(NamedTuple):
    mean: float
    deviation: float


class Trust(NamedTuple):
    """What log odds are multiplied by, on either side of zero."""

    ham: float = 1.0
    spam: float = 1.0

    def of(self, log_odds: Floats) -> Floats:
        return np.where(log_odds > 0, self.spam, self.ham)


class Calibration(NamedTuple):
    """The log odds are `slope * (score - centre)`, times their trust."""

    slope: float
    centre: float
    trust: Trust


def calibrate(left_out: Floats, is_spam: Bools, stands_for: Floats, unlabelled: Floats) -> Calibration:
    """Take the examples' leave-one-out scores, and the scores of some unlabelled messages."""
    scores, counts = np.append(left_out, unlabelled), np.append(stands_for, np.ones(len(unlabelled)))
    ham, spam = (_mode(scores, counts * sigmoid(sign * 2 * scores)) for sign in (-1, 1))
    slope = _SLOPE * (1 / ham.deviation + 1 / spam.deviation)
    # Labels that were picked near the boundary have placed it better than as many random ones would.
    is_near = np.abs(scores) < (spam.mean - ham.mean) / 4
    selection = np.average(is_near[: len(left_out)], weights=stands_for) - np.average(is_near, weights=counts)
    # Self-training narrows the modes of unlabelled messages by more than it mends their errors.
    slope *= np.exp(_SELECTION_GAIN * selection - _SELF_TRAINING_DISCOUNT * len(unlabelled) / counts.sum())
    centre = _MIDPOINT_SHARE * (ham.mean + spam.mean) / 2 + _LEAN_TO_HAM
    return Calibration(float(slope), float(centre), _trust(*np.bincount(is_spam, stands_for, 2).tolist()))


def _trust(ham_labels: float, spam_labels: float) -> Trust:
    """A class with few labels has kinds that none of them shows, and those lie in the other class's mode."""
    imbalance = max(ham_labels / spam_labels, 1) ** 0.5
    return Trust(
        ham=spam_labels / (spam_labels + _SPAM_LABELS_FOR_HALF_TRUST * imbalance),
        spam=_MOST_TRUST_IN_SPAM * ham_labels / (ham_labels + _HAM_LABELS_FOR_HALF_TRUST),
    )


def _mode(scores: Floats, membership: Floats) -> Mode:
    size = membership.sum() + 1e-9
    mean = membership @ scores / size
    variance = (membership @ (scores - mean) ** 2 + _PRIOR_MESSAGES * _PRIOR_VARIANCE) / (size + _PRIOR_MESSAGES)
    return Mode(float(mean), float(np.sqrt(variance + _ADDED_VARIANCE)))
