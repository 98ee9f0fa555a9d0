"""A trained filter: a weight for each feature and a slope for each group."""

from typing import NamedTuple

import numpy as np

from triage.message import Kind
from triage.model.arrays import Floats
from triage.model.bayes import Weights, group_scores
from triage.model.calibration import Trust
from triage.model.evidence import GROUPS, Group, Passage
from triage.model.features import Features
from triage.model.slopes import Linear

_WORDING = [GROUPS[Kind.EMAIL].index(group) for group in (Group.WORDS, Group.PAIRS)]
_OPENING_RUNS = [GROUPS[Kind.EMAIL].index(group) for group in (Group.LETTER_RUNS, Group.SHAPE_RUNS)]
_FEWEST_PAIRS_TO_PAD = 120
_USUAL_SHARE_OF_HAM = 0.98
# In log odds.
_LEAST_CONTRAST = 3.0  # between a passage and the whole text
_PLAINLY_SPAM = 7.0
_UNSURE = -1.0


class Filter(NamedTuple):
    weights: Weights
    linear: Linear
    trust: Trust = Trust()
    usual_envelope: float = np.inf  # the envelopes of nearly all good mail score below this

    def log_odds(self, features: Features) -> Floats:
        scores = self.weights.group_scores(features)
        return self.trusted(self.linear(scores) + self.padding(features, scores))

    def trusted(self, log_odds: Floats) -> Floats:
        return log_odds * self.trust.of(log_odds)

    def padding(self, features: Features, scores: Floats) -> Floats:
        """Return the log odds that padding with good prose has taken from each mail, given its group scores.

        A long good-looking text in a spam-like envelope is never enough for a verdict of ham. If it opens or closes
        with spam, that passage is scored in its stead.
        """
        taken = np.zeros(len(features))
        if features.kind is not Kind.EMAIL:
            return taken
        log_odds, envelope = self.linear(scores), _envelope(self.linear, scores)
        wording = self._wording(scores)
        is_long = features.sizes[:, _WORDING[-1]] >= _FEWEST_PAIRS_TO_PAD
        rows = np.flatnonzero(is_long & (envelope > self.usual_envelope) & (log_odds < _PLAINLY_SPAM) & (wording < 0))
        if len(rows):
            suspects = features.take(rows)
            weights = self.weights.of(suspects.buckets())
            opening, closing = (self._wording(_scores_of(passage, suspects, weights)) for passage in Passage)
            passage = np.maximum(opening, closing)
            stands_out = (passage > 0) & (passage - wording[rows] > _LEAST_CONTRAST)
            rescored = np.where(closing > opening, envelope[rows], (log_odds - wording)[rows]) + passage
            taken[rows] = np.maximum(np.maximum(np.where(stands_out, rescored, _UNSURE), _UNSURE) - log_odds[rows], 0)
        return taken

    def _wording(self, scores: Floats) -> Floats:
        return Linear(self.linear.slopes[_WORDING], 0)(scores[:, _WORDING])


def _scores_of(passage: Passage, features: Features, weights: Floats) -> Floats:
    inside = features.lie_in(passage).astype(np.float32)
    return group_scores(weights * inside, features, features.groups.sums(inside))


def usual_envelope(kind: Kind, linear: Linear, ham_scores: Floats, stands_for: Floats) -> float:
    if kind is not Kind.EMAIL:
        return np.inf
    envelopes = _envelope(linear, ham_scores)
    return float(np.quantile(envelopes, _USUAL_SHARE_OF_HAM, weights=stands_for, method="inverted_cdf"))


def _envelope(linear: Linear, scores: Floats) -> Floats:
    """Return a mail's log odds by all that padding cannot improve: its headers, sender and subject above all."""
    scores = scores.copy()
    scores[:, _WORDING] = 0
    scores[:, _OPENING_RUNS] = scores[:, _OPENING_RUNS].clip(min=0)
    return linear(scores)
