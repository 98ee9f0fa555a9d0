"""A message's category as the keys of its record, whether it is stored or only being classified."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from triage.addresses import Patterns, address_of, list_of
from triage.engine import scorer_cache
from triage.engine.categories import training
from triage.engine.categories.snapshot import CategorySnapshot
from triage.engine.core import Change, Engine
from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LabelTable
from triage.message import Kind, Message
from triage.model.arrays import Ints
from triage.model.categories.classifier import Classifier, Guesses
from triage.model.features import Features
from triage.store.categories import categories, filing

_INPUTS = Change.MESSAGES | Change.PLACES | Change.CATEGORIES


class CategoryKeys(NamedTuple):
    category: str | None = None
    likely_category: str | None = None
    category_probability: float | None = None


def stored_keys(snapshot: CategorySnapshot, message_id: int) -> CategoryKeys:
    if (status := snapshot.status_of(message_id)) is None:
        return CategoryKeys()
    filed, likely = (category.name if category else None for category in (status.filed, status.likely))
    return CategoryKeys(filed, likely, status.probability)


class Guesser:
    """Guesses for messages that are not stored. It trains only if what is filed has changed since the last time."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._classifier_for = engine, cache(self._load_or_fit)
        with engine.database.reading() as connection:
            self._categories, self._rules = categories.every(connection), Patterns(filing.rules(connection))

    def keys(self, messages: Sequence[Message], found: Sequence[tuple[Ints, Features]]) -> list[CategoryKeys]:
        """`found` holds the features of each kind, with the indexes of their messages."""
        if not self._categories:
            return [CategoryKeys()] * len(messages)
        guesses = Guesses.blank(len(messages))
        for indexes, features in found:
            if classifier := self._classifier_for(features.kind):
                guesses.put(indexes, classifier.guess(features))
        if self._rules:
            ruled = (self._rules.match(address_of(one.sender), list_of(one)) or 0 for one in messages)
            guesses.obey(np.fromiter(ruled, np.int32))
        return list(map(self._keys, messages, guesses.categories.tolist(), guesses.probabilities.tolist()))

    def _keys(self, message: Message, category_id: int, probability: float) -> CategoryKeys:
        named = (categories.named(self._categories.values(), tag) for tag in message.tags)
        tagged = next((category.name for category in named if category), None)
        likely = self._categories.get(category_id)
        return CategoryKeys(tagged, likely.name, probability) if likely else CategoryKeys(tagged)

    def _load_or_fit(self, kind: Kind) -> Classifier | None:
        database, name = self._engine.database, f"{kind} categories"

        def fit(table: LabelTable, feature_cache: FeatureCache) -> tuple[Classifier | None]:
            fitted = training.fit(kind, table, feature_cache)
            parts = (fitted[0].classifier if fitted else None,)
            scorer_cache.save_parts(database, name, _INPUTS, table.revision, parts)
            return parts

        parts = scorer_cache.load_parts(database, name, _INPUTS) or self._engine.with_features(fit)
        classifier: Classifier | None = parts[0]
        return classifier
