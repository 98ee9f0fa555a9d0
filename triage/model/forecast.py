"""Estimate how the filter fares on the whole mailbox. Review's questions alone are far harder than the rest."""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, sigmoid
from triage.model.scorer import Cutoffs, Scores

_DEVIATIONS = 1.7  # of a Poisson count, either way: about nine times in ten


class Share(NamedTuple):
    estimate: float
    low: float
    high: float


class Outcome(NamedTuple):
    lost: Share  # of the ham
    caught: Share  # of the spam
    unsure: float  # of all


class Forecast(NamedTuple):
    """Scores that have not seen their own labels, with the expected number of spam and of ham that have each."""

    log_odds: Floats
    spam: Floats
    ham: Floats

    @classmethod
    def of_labelled(cls, log_odds: Floats, is_spam: Bools, reliability: Floats, stands_for: Floats) -> "Forecast":
        probability = np.where(is_spam, reliability, 1 - reliability)
        return cls(log_odds, stands_for * probability, stands_for * (1 - probability))

    @classmethod
    def of_unlabelled(cls, log_odds: Floats, stands_for: Floats | float = 1) -> "Forecast":
        """A message with no label counts as spam by its own probability."""
        probability = sigmoid(log_odds)
        return cls(log_odds, stands_for * probability, stands_for * (1 - probability))

    def joined(self, other: "Forecast") -> "Forecast":
        return Forecast._make(np.concatenate(pair) for pair in zip(self, other, strict=True))

    def outcome(self, cutoffs: Cutoffs) -> Outcome:
        verdicts = Scores(self.log_odds, np.ones(len(self.log_odds), bool)).verdicts(cutoffs)
        missed = self._share(self.spam, verdicts < 1, self.spam.sum())
        return Outcome(
            self._share(self.ham, verdicts > 0, self.ham.sum()),
            Share(1 - missed.estimate, 1 - missed.high, 1 - missed.low),
            float(np.average(verdicts == 0, weights=self.spam + self.ham)),
        )

    def errors(self) -> Share:
        """The share that leans the wrong way."""
        wrong = np.where(self.log_odds > 0, self.ham, self.spam)
        return self._share(wrong, np.ones(len(wrong), bool), (self.spam + self.ham).sum())

    def _share(self, counts: Floats, where: Bools, total: float) -> Share:
        """The range allows for chance, and for probabilities that are off by a factor of two."""
        count = counts[where].sum()
        in_doubt = min((self.spam + self.ham)[where] @ sigmoid(-np.abs(self.log_odds[where])), 2 * count)
        # A sample that stands for more messages is no surer than its own size allows.
        unit = max(float((self.spam + self.ham).mean()), 1)
        low = count - in_doubt / 2 - _DEVIATIONS * np.sqrt(count * unit)
        high = count + in_doubt + _DEVIATIONS * np.sqrt((count + 2 * unit) * unit)
        return Share(*(np.array([count, low, high]) / total).clip(0, 1).tolist())
