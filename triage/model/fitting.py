"""Put a Scorer together from the labelled messages and a sample of the rest."""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Ints
from triage.model.families import UnaskedFamilies
from triage.model.features import Features
from triage.model.filter import Filter
from triage.model.near_copies import NearCopies
from triage.model.scorer import Scorer
from triage.model.training import SuspectLabels, train

_MOST_COPIED_SHARE = 0.1


class Labels(NamedTuple):
    ids: Ints
    is_spam: Bools
    is_user_label: Bools


class Mailbox(NamedTuple):
    """A sample of the unlabelled messages, one of each wording."""

    features: Features
    copies: Ints  # how many messages have each wording


def sample_wordings(copies: Ints, count: int) -> Ints:
    """Choose among wordings that come in random order: the most copied, which no sample may miss, then the first."""
    copied = np.flatnonzero(copies > 2)
    most_copied = copied[np.argsort(-copies[copied], kind="stable")[: int(_MOST_COPIED_SHARE * count)]]
    return np.union1d(most_copied, np.arange(min(count - len(most_copied), len(copies))))


def fit_scorer(
    examples: Features, labels: Labels, mailbox: Mailbox, starter: Filter | None
) -> tuple[Scorer, SuspectLabels | None]:
    ids, is_spam, is_user_label = labels
    by_user = np.flatnonzero(is_user_label)
    signs = np.where(is_spam[by_user], 1, -1).astype(np.int8)
    near_copies = NearCopies(examples, by_user, ids[by_user], signs, [examples, mailbox.features])
    if is_spam.all() or not is_spam.any():
        return Scorer(starter, False, near_copies), None

    trained = train(examples, is_spam, mailbox.features, is_imported=~is_user_label, starter=starter)
    leaning = trained.unlabelled_log_odds > 0
    families = UnaskedFamilies(
        mailbox.features.sketches[leaning], mailbox.copies[leaning], examples.sketches, int(np.sum(~is_spam))
    )
    return Scorer(trained.filter, True, near_copies, families), trained.suspects
