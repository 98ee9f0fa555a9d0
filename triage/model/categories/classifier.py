"""From a message's features to its likeliest category, and to whether that guess is worth showing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, Ints, sigmoid
from triage.model.categories.calibration import Calibration, softmax
from triage.model.categories.weights import Weights
from triage.model.features import Features
from triage.model.scorer import RULE_REACH

# Categories go by positive numbers. The user can also say that a message has none, which makes one more class.
NO_CATEGORY = -1
# The probabilities from which a guess is shown, and from which mail may be moved for it.
LIKELY, SURE = 0.7, 0.9
# A message is like a class if it has this share of the expected evidence. Less will do if no other comes near.
_FAMILIAR, _FAMILIAR_IF_CLEAR, _CLEAR = 0.95, 0.65, 0.99


class Guesses(NamedTuple):
    """For each message, the likeliest category, or 0 while there is nothing to go by."""

    categories: Ints
    probabilities: Floats
    is_familiar: Bools  # whether it resembles that category's examples, and is not just less unlike them
    margins: Floats  # between the probabilities of the two likeliest classes

    @classmethod
    def blank(cls, count: int) -> "Guesses":
        return cls(
            np.zeros(count, np.int32), np.zeros(count, np.float32), np.zeros(count, bool), np.zeros(count, np.float32)
        )

    def from_probability(self, least: float) -> Ints:
        """Return the categories, with 0 for a weak guess and for a message that is unlike them all."""
        return np.where(self.is_familiar & (self.probabilities >= least), self.categories, 0)

    def obey(self, rules: Ints) -> None:
        """Put the category of each message's rule, where it has one, in place of the guess."""
        ruled = rules != 0
        self.categories[ruled] = rules[ruled]
        self.probabilities[ruled] = self.margins[ruled] = sigmoid(np.array(RULE_REACH))
        self.is_familiar[ruled] = True

    def put(self, rows: Ints | slice, guesses: "Guesses") -> None:
        for ours, theirs in zip(self, guesses, strict=True):
            ours[rows] = theirs

    def take(self, rows: Ints) -> "Guesses":
        return Guesses(self.categories[rows], self.probabilities[rows], self.is_familiar[rows], self.margins[rows])


@dataclass(frozen=True)
class Classifier:
    categories: Ints  # of each class, in rising order
    weights: Weights
    calibration: Calibration
    expected_evidence: Floats  # of a message for its own class

    def logits(self, features: Features) -> Floats:
        return self.calibration.evidence(self.weights.group_scores(features)) + self.calibration.baselines

    def guess(self, features: Features) -> Guesses:
        guesses = Guesses.blank(len(features))
        for rows, piece in features.pieces:
            guesses.put(rows, self.decide(self.logits(piece)))
        return guesses

    def decide(self, logits: Floats) -> Guesses:
        probabilities, rows = softmax(logits), np.arange(len(logits))
        best = np.where(self.categories == NO_CATEGORY, -np.inf, logits).argmax(axis=1)
        needed = (
            np.where(probabilities[rows, best] >= _CLEAR, _FAMILIAR_IF_CLEAR, _FAMILIAR) * self.expected_evidence[best]
        )
        is_familiar = logits[rows, best] - self.calibration.baselines[best] >= needed
        second, first = np.sort(probabilities, axis=1)[:, -2:].T
        return Guesses(self.categories[best], probabilities[rows, best], is_familiar, first - second)
