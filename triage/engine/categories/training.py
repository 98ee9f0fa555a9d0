"""From what is filed to a classifier for each kind of message, and its guesses."""

from dataclasses import dataclass

import numpy as np

from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LabelTable
from triage.message import Kind
from triage.model.arrays import Ints
from triage.model.categories.classifier import Guesses
from triage.model.categories.training import UNFILED_WANTED, Trained, can_train, examples_among, train
from triage.model.features import Features


@dataclass(frozen=True)
class CategoryResult:
    """The outcome of one training. Its rows are those of the table that it was made from."""

    models: dict[Kind, Trained]  # for the kinds that have examples of two categories
    examples: dict[Kind, Ints]  # the rows that each was trained on
    guesses: Guesses


def fit(kind: Kind, table: LabelTable, feature_cache: FeatureCache) -> tuple[Trained, Ints] | None:
    """Return the model and the rows of its examples, if there are enough."""
    categories, of_kind = table.categories, table.of_kind(kind)
    rows: Ints = np.flatnonzero(of_kind & (categories.filed != 0))
    if not can_train(categories.filed[rows]):
        return None
    keys, filed_share = feature_cache.copy_keys, len(rows) / int(np.count_nonzero(of_kind))
    rows = rows[np.lexsort((keys[rows], -table.catalog.timestamps[rows], ~categories.is_filed_by_user[rows]))]
    rows, examples = feature_cache.take(kind, rows[examples_among(categories.filed[rows], keys[rows])])
    _, unfiled = feature_cache.take(kind, feature_cache.distinct(of_kind & (categories.filed == 0))[:UNFILED_WANTED])
    return train(examples, categories.filed[rows], unfiled, filed_share), rows


def train_all(table: LabelTable, feature_cache: FeatureCache) -> CategoryResult | None:
    """Return None while no kind of message has examples of two categories."""
    kinds = table.kinds if table.categories.categories else []
    if not (fitted := {kind: found for kind in kinds if (found := fit(kind, table, feature_cache))}):
        return None
    models = {kind: model for kind, (model, _) in fitted.items()}
    guesses = Guesses.blank(len(table.ids))

    def guess(rows: Ints, features: Features) -> None:
        guesses.put(rows, models[features.kind].classifier.guess(features))

    for kind in models:
        feature_cache.each(kind, guess)
    return CategoryResult(models, {kind: rows for kind, (_, rows) in fitted.items()}, guesses)


def trains_like(table: LabelTable, other: LabelTable) -> bool:
    return table.revision.messages == other.revision.messages and table.categories.trains_like(other.categories)
