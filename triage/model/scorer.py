"""From a Filter and the user's corrections to log odds, and from log odds to one of three verdicts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triage.message import Kind
from triage.model import minhash
from triage.model.arrays import Bools, Floats, Ints, Signs, logit
from triage.model.features import Features
from triage.model.training import Filter

# A correction adds whatever it takes to carry the log odds this far.
NEAR_COPY_REACH, RULE_REACH = 7.0, 14.0
_OWN_SUPPORT = 1.0  # log odds that the user's labels must reach without the starter, for a verdict of spam


class Cutoffs(NamedTuple):
    """Probabilities of spam: ham up to the first, spam from the second, unsure between."""

    ham: float
    spam: float


PRESETS = {"Cautious": Cutoffs(0.15, 0.997), "Balanced": Cutoffs(0.15, 0.98), "Strict": Cutoffs(0.15, 0.85)}
DEFAULT_CUTOFFS = PRESETS["Balanced"]


class Scores(NamedTuple):
    log_odds: Floats
    has_support: Bools  # whether the user's own labels allow a verdict

    def verdicts(self, cutoffs: Cutoffs) -> Signs:
        is_spam, is_ham = self.log_odds >= logit(cutoffs.spam), self.log_odds <= logit(cutoffs.ham)
        verdicts: Signs = (is_spam.astype(np.int8) - is_ham) * self.has_support
        return verdicts


class Corrections:
    """The messages that the user labelled. Counts cannot outvote hundreds of labels, so near-copies follow these."""

    def __init__(self, kind: Kind, ids: Ints, sketches: minhash.Sketches, signs: Signs) -> None:
        self._threshold = minhash.NEAR_COPY[kind]
        sides = (sign for sign in (1, -1) if sign in signs)
        self._sides = [(sign, ids[signs == sign], minhash.Index(sketches[signs == sign])) for sign in sides]

    def followed(self, sketches: minhash.Sketches) -> tuple[Signs, Ints]:
        """Return the sign and id of the user label nearest to each message, or zeros. Ham wins a tie."""
        signs, ids = np.zeros(len(sketches), np.int8), np.zeros(len(sketches), np.int64)
        to_beat = np.full(len(sketches), self._threshold)
        for sign, labelled_ids, index in self._sides:
            rows, similarity = index.nearest(sketches)
            wins = similarity >= to_beat
            signs[wins], ids[wins], to_beat[wins] = sign, labelled_ids[rows[wins]], similarity[wins]
        return signs, ids


def apply_corrections(log_odds: Floats, near_copies: Signs, rules: Signs) -> Floats:
    """Apply the corrections. A rule about the sender outranks a near-copy."""
    sign = np.where(rules != 0, rules, near_copies)
    reach = np.where(rules != 0, RULE_REACH, NEAR_COPY_REACH)
    result: Floats = log_odds + sign * np.maximum(reach - sign * log_odds, 0)
    return result


@dataclass(frozen=True)
class Scorer:
    filter: Filter | None  # None when there is nothing to go by
    own_filter: Filter | None  # without the starter; None until there are labels of both classes
    corrections: Corrections

    def scores(self, features: Features, rules: Signs) -> Scores:
        log_odds = self.filter.log_odds(features) if self.filter else np.zeros(len(features))
        has_support = np.full(len(features), self.own_filter is not None)
        if self.own_filter and self.own_filter is not self.filter:
            accused = np.flatnonzero(log_odds > 0)
            has_support[accused] = self.own_filter.log_odds(features.take(accused)) >= _OWN_SUPPORT
        near_copies, _ = self.corrections.followed(features.sketches)
        return Scores(apply_corrections(log_odds, near_copies, rules), has_support | (near_copies != 0) | (rules != 0))
