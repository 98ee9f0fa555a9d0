"""How well the categories are told apart, and by which words."""

from typing import NamedTuple

import numpy as np

from triage.actions import browsing
from triage.actions.wording import stop_words
from triage.engine.categories.snapshot import CategorySnapshot
from triage.engine.categories.table import Category
from triage.engine.core import Engine
from triage.message import Kind
from triage.model.arrays import Ints
from triage.model.categories.training import fair_share
from triage.model.vocabulary import telling_words
from triage.store.bulk import Ids

_FEWEST_JUDGED, _MOST_READ, _MOST_READ_OF_EACH, _WORDS_EACH = 10, 1200, 100, 8
_OTHERS_READ = 200


class Confusion(NamedTuple):
    """Filed messages, each judged without its own category."""

    categories: list[Category]  # that have examples of the kind
    ids: Ids
    filed: Ints  # as indexes into `categories`
    guessed: Ints

    @property
    def counts(self) -> Ints:
        """By the filed category, and the guessed one."""
        size = len(self.categories)
        return np.bincount(self.filed * size + self.guessed, minlength=size * size).reshape(size, size)

    def summary(self) -> str:
        counts = self.counts
        said = f"the best guess was right for {np.trace(counts):,} of {counts.sum():,}."
        np.fill_diagonal(counts, 0)
        both_ways = np.triu(counts + counts.T)
        first, second = (self.categories[one].name for one in divmod(int(both_ways.argmax()), len(counts)))
        return f"{said} {first} and {second} are mixed up most." if both_ways.max() > 1 else said

    def ids_in(self, filed: int, guessed: int) -> Ids:
        return self.ids.compress((self.filed == filed) & (self.guessed == guessed))


def confusion(snapshot: CategorySnapshot, kind: Kind) -> Confusion | None:
    """Return None while too few messages are filed."""
    if not (snapshot.result and snapshot.trained_on and (model := snapshot.result.models.get(kind))):
        return None
    categories = [category for category in snapshot.by_id.values() if category.id in model.classifier.categories]
    index_of = {category.id: index for index, category in enumerate(categories)}
    rows = snapshot.result.examples[kind][model.left_out]
    filed, guessed = (
        np.array([index_of.get(one, -1) for one in category_ids.tolist()], np.intp)
        for category_ids in (snapshot.trained_on.categories.filed[rows], model.left_out_guesses.categories)
    )
    if np.count_nonzero(known := (filed >= 0) & (guessed >= 0)) < _FEWEST_JUDGED:
        return None
    return Confusion(categories, snapshot.trained_on.ids[rows[known]], filed[known], guessed[known])


def words_by_category(engine: Engine, snapshot: CategorySnapshot, kind: Kind) -> dict[Category, list[str]]:
    """Return the words that most set each category's filed messages apart from the others'."""
    table, filed = snapshot.table, snapshot.table.categories.filed
    rows = np.flatnonzero(table.of_kind(kind) & (filed > 0))[::-1]
    rows = rows[fair_share(filed[rows], _MOST_READ)]
    loaded = {stored.id: stored.message for stored in browsing.load(engine, table.ids[rows])}
    rows = rows[np.isin(table.ids[rows], list(loaded))]
    found = {}
    for category in snapshot.by_id.values():
        own, others = rows[filed[rows] == category.id][:_MOST_READ_OF_EACH], rows[filed[rows] != category.id]
        if len(own) and len(others):
            sample = np.concatenate([own, others[:_OTHERS_READ]])
            messages = [loaded[message_id] for message_id in table.ids[sample].tolist()]
            words = telling_words(messages, filed[sample] == category.id, 3 * _WORDS_EACH)
            telling = (word.text for word in words if word.information > 0 and not word.text.isdecimal())
            found[category] = [word for word in telling if word not in stop_words()][:_WORDS_EACH]
    return found
