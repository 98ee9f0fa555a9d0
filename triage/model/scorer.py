"""From a Filter and the user's corrections to log odds, and from log odds to one of three verdicts."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, Ints, Signs, logit
from triage.model.families import UNASKED_LOG_ODDS, UnaskedFamilies
from triage.model.features import Features
from triage.model.filter import Filter
from triage.model.near_copies import NearCopies
from triage.model.signals import Signal

NEAR_COPY_REACH, RULE_REACH = 7.0, 14.0


class Correction(IntEnum):
    """What overrides the counts. Of several that apply to one message, the last wins."""

    NONE = 0
    UNASKED_FAMILY = auto()
    BOILERPLATE_OF_SPAM = auto()
    LIKE_HAM = auto()
    LIKE_HAM_BUT_FOR_LINKS = auto()
    FORGED_SENDER = auto()
    LIKE_SPAM = auto()
    HAM_RULE = auto()
    SPAM_RULE = auto()


# The least and the most log odds that each correction allows.
_BOUNDS = {
    Correction.NONE: (-np.inf, np.inf),
    Correction.UNASKED_FAMILY: (-np.inf, UNASKED_LOG_ODDS),
    Correction.BOILERPLATE_OF_SPAM: (-np.inf, UNASKED_LOG_ODDS),
    Correction.LIKE_HAM: (-np.inf, -NEAR_COPY_REACH),
    Correction.LIKE_HAM_BUT_FOR_LINKS: (-0.5, np.inf),
    Correction.FORGED_SENDER: (0.5, np.inf),
    Correction.LIKE_SPAM: (NEAR_COPY_REACH, np.inf),
    Correction.HAM_RULE: (-np.inf, -RULE_REACH),
    Correction.SPAM_RULE: (RULE_REACH, np.inf),
}
_LEAST, _MOST = np.array([_BOUNDS[correction] for correction in Correction]).T
_DECISIVE = np.array([least >= NEAR_COPY_REACH or most <= -NEAR_COPY_REACH for least, most in _BOUNDS.values()])


class Cutoffs(NamedTuple):
    """Probabilities of spam: ham up to the first, spam from the second, unsure between."""

    ham: float
    spam: float


PRESETS = {"Cautious": Cutoffs(0.25, 0.997), "Balanced": Cutoffs(0.25, 0.98), "Strict": Cutoffs(0.25, 0.85)}
DEFAULT_CUTOFFS = PRESETS["Balanced"]


class Scores(NamedTuple):
    log_odds: Floats
    has_support: Bools  # False where the starter model alone speaks, which gives neither verdict nor percentage

    def verdicts(self, cutoffs: Cutoffs) -> Signs:
        is_spam, is_ham = self.log_odds >= logit(cutoffs.spam), self.log_odds <= logit(cutoffs.ham)
        verdicts: Signs = (is_spam.astype(np.int8) - is_ham) * self.has_support
        return verdicts


class Corrected(NamedTuple):
    log_odds: Floats
    corrections: Ints
    followed_ids: Ints  # of the labelled message, for a near-copy


@dataclass(frozen=True)
class Scorer:
    filter: Filter | None  # None when there is nothing to go by
    is_trained: bool  # False until there are labels of both classes
    near_copies: NearCopies
    families: UnaskedFamilies | None = None

    def scores(self, features: Features, rules: Signs) -> Scores:
        counted = self.filter.log_odds(features) if self.filter else np.zeros(len(features))
        log_odds, corrections, _ = self.corrected(counted, features, rules)
        return Scores(log_odds, self.is_trained | _DECISIVE[corrections])

    def corrected(self, log_odds: Floats, features: Features, rules: Signs) -> Corrected:
        matches = self.near_copies.matches(features)
        is_vouched_for = (rules < 0) | (matches.signs < 0)
        is_forged = np.zeros(len(features), bool)
        if is_vouched_for.any():
            is_forged[is_vouched_for] = features.have(Signal.DMARC_FAILED, np.flatnonzero(is_vouched_for))
        applies = {
            Correction.UNASKED_FAMILY: self.families.hold(features.sketches, log_odds) if self.families else None,
            Correction.BOILERPLATE_OF_SPAM: matches.shares_only_boilerplate & (log_odds > UNASKED_LOG_ODDS),
            Correction.LIKE_HAM: (matches.signs < 0) & ~is_forged,
            Correction.LIKE_HAM_BUT_FOR_LINKS: matches.links_elsewhere,
            Correction.FORGED_SENDER: (rules < 0) & is_forged,
            Correction.LIKE_SPAM: matches.signs > 0,
            Correction.HAM_RULE: (rules < 0) & ~is_forged,
            Correction.SPAM_RULE: rules > 0,
        }
        corrections = np.zeros(len(features), np.intp)
        for correction, where in applies.items():
            if where is not None:
                corrections[where] = correction
        return Corrected(log_odds.clip(_LEAST[corrections], _MOST[corrections]), corrections, matches.ids)
