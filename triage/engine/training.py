"""From the stored labels to a scorer for each kind of message."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LabelTable
from triage.message import Kind
from triage.model import starter
from triage.model.arrays import Bools, Floats, Ints
from triage.model.features import Features
from triage.model.filter import Filter
from triage.model.fitting import Labels, Mailbox, fit_scorer, sample_wordings
from triage.model.scorer import Scorer, Scores
from triage.model.self_training import unlabelled_wanted
from triage.model.training import SuspectLabels, examples_among

MOST_EXAMPLES = 12_500  # of each class and kind, which bounds the time and memory of training
_FEWEST_TO_SUSPECT = 10  # labels of each class


@dataclass(frozen=True)
class TrainedModel:
    """What the labels of one kind of message teach."""

    scorer: Scorer
    examples: Ints  # the rows trained on
    suspects: SuspectLabels | None  # about their labels


def fit(kind: Kind, table: LabelTable, feature_cache: FeatureCache) -> TrainedModel:
    of_kind = table.of_kind(kind)
    chosen = choose_examples(np.flatnonzero(of_kind & (table.labels != 0)), table, feature_cache)
    rows, examples = feature_cache.take(kind, chosen)
    labels = Labels(table.ids[rows], table.labels[rows] > 0, table.is_user_label[rows])
    mailbox = sample_mailbox(kind, table, feature_cache, unlabelled_wanted(labels.is_spam))
    scorer, suspects = fit_scorer(examples, labels, mailbox, starter_filter(kind))
    return TrainedModel(scorer, rows, suspects)


def choose_examples(labelled: Ints, table: LabelTable, feature_cache: FeatureCache) -> Ints:
    """Drop copies. Past the limit, keep the user's labels and then the newest."""
    is_spam = table.labels > 0
    user_labels_first = labelled[np.argsort(~table.is_user_label[labelled], kind="stable")]
    rows = examples_among(user_labels_first, feature_cache.copy_keys, is_spam)
    rows = rows[np.lexsort((-table.catalog.timestamps[rows], ~table.is_user_label[rows]))]
    return np.concatenate([rows[is_spam[rows] == side][:MOST_EXAMPLES] for side in (False, True)])


def sample_mailbox(kind: Kind, table: LabelTable, feature_cache: FeatureCache, count: int) -> Mailbox:
    rows, copies = feature_cache.wordings(table.of_kind(kind) & (table.labels == 0))
    taken, features = feature_cache.take(kind, rows[sample_wordings(copies, count)])
    keys = feature_cache.copy_keys
    return Mailbox(features, copies[keys[rows].searchsorted(keys[taken])])


def score_all(models: dict[Kind, TrainedModel], table: LabelTable, feature_cache: FeatureCache) -> Scores:
    log_odds: Floats = np.zeros(len(table.ids))
    has_support: Bools = np.zeros(len(table.ids), bool)

    def score(rows: Ints, features: Features) -> None:
        log_odds[rows], has_support[rows] = models[features.kind].scorer.scores(features, table.rules[rows])

    for kind in models:
        feature_cache.each(kind, score)
    return Scores(log_odds, has_support)


def suspects(models: dict[Kind, TrainedModel], table: LabelTable, feature_cache: FeatureCache) -> dict[int, int]:
    """Return the rows whose labels the others contradict, worst first, each with its index in its model's suspects.

    Copies share the index of the one that was trained on.
    """
    found: list[tuple[float, int, int]] = []
    keys = feature_cache.copy_keys
    for kind, model in models.items():
        if model.suspects and min(table.label_counts(kind)) >= _FEWEST_TO_SUSPECT:
            doubted = model.examples[model.suspects.rows]
            index_of = {(keys[row], table.labels[row]): index for index, row in enumerate(doubted)}
            labelled = np.flatnonzero(table.of_kind(kind) & (table.labels != 0))
            for row in labelled[np.isin(keys[labelled], keys[doubted])].tolist():
                if (index := index_of.get((keys[row], table.labels[row]))) is not None:
                    found.append((-model.suspects.against[index], row, index))
    return {row: index for _, row, index in sorted(found)}


def uses_starter() -> bool:
    return os.environ.get("TRIAGE_STARTER", "").lower() != "off"


def starter_filter(kind: Kind) -> Filter | None:
    return _starter(kind) if uses_starter() else None


@cache
def _starter(kind: Kind) -> Filter:
    return starter.from_bytes((files("triage.resources") / "starter.npz").read_bytes(), kind)
