"""Unlabelled messages count a little under the filter's own guess, which teaches it words that no label has."""

import numpy as np

from triage.model.arrays import Bools, Floats
from triage.model.bayes import Counts
from triage.model.features import Features
from triage.model.filter import Filter
from triage.model.slopes import Linear

_PSEUDO_LABEL_WEIGHT = 0.09
_PSEUDO_LABEL_MARGIN = 0.5
_LABELS_TO_TRUST_PSEUDO_LABELS = 70  # of each class; with few, wrong pseudo-labels reinforce themselves
_PSEUDO_LABELS_FADE = 200, 700  # labels; with many, guesses mend few errors and make some of the rest surer
_MOST_UNLABELLED, _FEWEST_UNLABELLED = 2500, 1000
_MOST_SPAM_TO_A_HAM = 10
_STAND_IN_SHARE = 0.1

_STARTER_WASHED_OUT_AT = 300  # labels
_STARTER_SAY = 2.0


class SelfTraining:
    def __init__(self, counts: Counts, unlabelled: Features, is_spam: Bools, starter: Filter | None) -> None:
        self._counts, self._unlabelled, self._starter = counts, unlabelled, starter
        self._encoded = list(counts.encode(unlabelled))
        ham, spam = np.bincount(is_spam).tolist()
        self._surplus_spam = max(spam - _MOST_SPAM_TO_A_HAM * ham, 0)
        self._labels = ham + spam
        trust = min(0.15 + min(ham, spam) / _LABELS_TO_TRUST_PSEUDO_LABELS, 1)
        need = np.interp(self._labels - self._surplus_spam, _PSEUDO_LABELS_FADE, (1, 0))
        self._weight = _PSEUDO_LABEL_WEIGHT * trust * need
        # Beside few ham labels, what looks like spam is often just a kind of ham that has no label yet.
        self._spam_share = min(2 * ham / spam, 1) ** 2

    def stand_in_for_ham(self, label_weight: float) -> None:
        """Beside a junk folder and a few ham, everyday words would look like spam. The mailbox stands in for ham.

        It never stands in for spam, which would accuse good mail of any kind that has no label yet.
        """
        if self._encoded and self._surplus_spam:
            count = len(self._unlabelled)
            weight = label_weight * _STAND_IN_SHARE * min(self._surplus_spam / count, 1)
            self._counts.add(self._encoded, np.zeros(count, bool), np.full(count, weight))

    def add_pseudo_labels(self, linear: Linear) -> None:
        if self._encoded and self._weight:
            guesses = linear(self._counts.group_scores(self._encoded))
            guesses += self._starters_advice(guesses)
            weights = np.where(guesses > 0, self._spam_share, 1) * (np.abs(guesses) > _PSEUDO_LABEL_MARGIN)
            self._counts.add_guesses(self._encoded, guesses > 0, self._weight * weights)

    def _starters_advice(self, guesses: Floats) -> Floats | float:
        """The starter model has a say only here, and only as far as it agrees with what the user's labels teach."""
        if self._starter is None or self._labels >= _STARTER_WASHED_OUT_AT:
            return 0
        advice = self._starter.log_odds(self._unlabelled)
        if not (advice.std() and guesses.std()):
            return 0
        agreement = max(float(np.corrcoef(guesses, advice)[0, 1]), 0)
        say = _STARTER_SAY * agreement**2 * (1 - self._labels / _STARTER_WASHED_OUT_AT) ** 2
        # Only its ranking carries over to another mailbox, so it is put on the scale of the guesses.
        said: Floats = say * ((advice - advice.mean()) / advice.std() * guesses.std() + guesses.mean())
        return said


def unlabelled_wanted(is_spam: Bools) -> int:
    """Say how many unlabelled messages are worth giving to `train`. They help less as labels grow."""
    return max(_MOST_UNLABELLED - 3 * int(np.bincount(is_spam, minlength=2).min()), _FEWEST_UNLABELLED)
