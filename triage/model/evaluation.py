"""Hold messages out, and measure how well they were judged."""

import math
from typing import NamedTuple

import numpy as np

from triage.model.arrays import Bools, Floats, Ints
from triage.model.features import Features
from triage.model.training import examples_among, train

FOLDS = 5


class Report(NamedTuple):
    """Spam is the positive class, and a message counts as spam when its log odds are above 0."""

    spam_caught: int
    spam_missed: int
    ham_lost: int
    ham_kept: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    mcc: float
    auc: float
    always_ham_accuracy: float


def folds(copy_keys: Ints, is_spam: Bools) -> Ints:
    """Deal messages into five folds, each with its share of spam. Copies stay together, whatever their labels."""
    _, first, copies_of, sizes = np.unique(copy_keys, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((-sizes, is_spam[first]))
    dealt = np.empty(len(order), np.intp)
    dealt[order] = np.arange(len(order)) % FOLDS
    return dealt[copies_of]


def can_split(copy_keys: Ints, is_spam: Bools) -> bool:
    """Say whether every fold gets both classes."""
    return len(np.unique(folds(copy_keys, is_spam) * 2 + is_spam)) == 2 * FOLDS


def held_out_log_odds(labelled: Features, is_spam: Bools, known: Ints, asked: Ints) -> Floats:
    """Train on the rows `known`, as on a labelled file, and judge the rows `asked`."""
    rows = examples_among(known, labelled.copy_keys, is_spam)
    trained = train(labelled.take(rows), is_spam[rows], is_imported=np.ones(len(rows), bool))
    return trained.filter.log_odds(labelled.take(asked))


def report(log_odds: Floats, is_spam: Bools) -> Report:
    kept, lost, missed, caught = np.bincount(2 * is_spam + (log_odds > 0), minlength=4).tolist()
    spam, ham, accused, cleared = caught + missed, kept + lost, caught + lost, kept + missed
    ham_scores = np.sort(log_odds[~is_spam])
    ham_below = sum(ham_scores.searchsorted(log_odds[is_spam], side).sum() for side in ("left", "right")) / 2
    return Report(
        caught,
        missed,
        lost,
        kept,
        accuracy=_share(caught + kept, spam + ham),
        precision=_share(caught, accused),
        recall=_share(caught, spam),
        f1=_share(2 * caught, accused + spam),
        mcc=_share(caught * kept - lost * missed, math.sqrt(spam * ham * accused * cleared)),
        auc=_share(ham_below, spam * ham),
        always_ham_accuracy=_share(ham, spam + ham),
    )


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
