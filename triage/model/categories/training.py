"""From filed messages to a Classifier. The result depends on what is filed where, never on the order of filing."""

from typing import NamedTuple

import numpy as np

from triage.model.arrays import Floats, Ints
from triage.model.categories.calibration import calibrate
from triage.model.categories.classifier import NO_CATEGORY, Classifier, Guesses
from triage.model.categories.counts import Counts
from triage.model.features import Features

MOST_EXAMPLES = 8000  # of each kind, which bounds the time and memory of training
UNFILED_WANTED = 1000
_MOST_LEFT_OUT = 1000
_USUAL_GROUP_SCORE = 0.7  # of an example for its own class, until the examples show better
_POOLING = 5  # a class of this many examples is judged half by its own, and half by everyone's


class Trained(NamedTuple):
    classifier: Classifier
    left_out: Ints  # some of the examples
    left_out_guesses: Guesses  # for each of those, as if it had not been filed


def can_train(categories: Ints) -> bool:
    return len(np.setdiff1d(categories, [NO_CATEGORY])) >= 2


def train(examples: Features, categories: Ints, unfiled: Features | None = None, filed_share: float = 0) -> Trained:
    """The examples need two categories and no copies, since a copy left in vouches for the one left out.

    The larger the share of the mailbox that is filed, the less of it can be unlike every category.
    """
    known, classes = np.unique(categories, return_inverse=True)
    counts = Counts(examples, classes, unfiled)
    rows = _rows_to_leave_out(classes, examples.copy_keys)
    scores = counts.left_out_scores(examples, rows)
    calibration = calibrate(scores, classes[rows], examples.kind)
    evidence = calibration.evidence(scores)
    usual = _usual_evidence(evidence, classes[rows], _USUAL_GROUP_SCORE * calibration.slopes.sum())
    classifier = Classifier(known, counts.weights(), calibration, usual * (1 - filed_share))
    return Trained(classifier, rows, classifier.decide(evidence + calibration.baselines))


def examples_among(categories: Ints, copy_keys: Ints) -> Ints:
    """Choose among filed messages, given best first: one of each wording, and a fair share of each class."""
    firsts = np.sort(np.unique(copy_keys + categories.astype(np.uint64), return_index=True)[1])
    return firsts[fair_share(categories[firsts], MOST_EXAMPLES)]


def fair_share(classes: Ints, most: int) -> Ints:
    """Return up to `most` places: the first of every class, then the second of every class, and so on."""
    by_class = np.argsort(classes, kind="stable")
    turns = np.arange(len(classes)) - classes[by_class].searchsorted(classes[by_class])
    return by_class[np.argsort(turns, kind="stable")[:most]]


def _rows_to_leave_out(classes: Ints, copy_keys: Ints) -> Ints:
    """Pass over a class's only example, and a wording filed in two classes: left out, either is bound to be wrong."""
    _, shuffled, copies = np.unique(copy_keys, return_index=True, return_counts=True)
    rows: Ints = shuffled[(copies == 1) & (np.bincount(classes)[classes[shuffled]] > 1)]
    return rows[fair_share(classes[rows], _MOST_LEFT_OUT)]


def _usual_evidence(evidence: Floats, classes: Ints, guess: float) -> Floats:
    """Return, for each class, the evidence that three quarters of its examples have for it."""
    own = evidence[np.arange(len(classes)), classes]
    pooled = np.quantile(np.append(own, guess), 0.25)
    usual = np.full(evidence.shape[1], pooled)
    for number in np.unique(classes):
        members = own[classes == number]
        usual[number] += (np.quantile(members, 0.25) - pooled) * len(members) / (len(members) + _POOLING)
    return usual
