"""Every message's category at one moment: filed, by a rule, or guessed."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triage.engine.categories.table import Category
from triage.engine.categories.training import CategoryResult, trains_like
from triage.engine.label_table import LabelTable
from triage.errors import TriageError
from triage.model.arrays import Bools, Ints
from triage.model.categories.classifier import LIKELY, NO_CATEGORY, SURE, Guesses
from triage.store.bulk import Ids, SomeIds

# Beside the categories' own names, for those that await a category and for all that have none.
UNSORTED, NONE = "unsorted", "none"


class Basis(Enum):
    """Why a message is where it is."""

    USER = auto()
    IMPORT = auto()
    RULE = auto()
    GUESS = auto()
    WEAK_GUESS = auto()
    UNFAMILIAR = auto()
    SPAM = auto()
    UNTRAINED = auto()


class CategoryStatus(NamedTuple):
    filed: Category | None  # by the user or a file
    likely: Category | None  # the best guess, however weak
    probability: float | None
    sorted_into: Category | None  # the view in which it is listed
    basis: Basis

    @property
    def is_guess(self) -> bool:
        return self.basis is Basis.GUESS


@dataclass(frozen=True)
class CategorySnapshot:
    """The newest filing, with the newest guesses, which are older while a training is due."""

    table: LabelTable
    is_spam: Bools
    result: CategoryResult | None
    trained_on: LabelTable | None

    @property
    def by_id(self) -> dict[int, Category]:
        """The categories, in the user's order."""
        return self.table.categories.categories

    @cached_property
    def is_fresh(self) -> bool:
        return not self.by_id or (self.trained_on is not None and trains_like(self.table, self.trained_on))

    @cached_property
    def guesses(self) -> Guesses:
        guesses = Guesses.blank(len(self.table.ids))
        if self.result and self.trained_on:
            if self.trained_on.catalog is self.table.catalog:
                guesses.put(slice(None), self.result.guesses)
            else:
                here, there = self.table.shared_rows(self.trained_on)
                guesses.put(here, self.result.guesses.take(there))
            for removed in self.trained_on.categories.categories.keys() - self.by_id.keys():
                guesses.categories[guesses.categories == removed] = 0
        guesses.obey(self.table.categories.by_rule)
        return guesses

    @cached_property
    def sorted_into(self) -> Ints:
        """The id of each message's category: the filed one, else a likely guess, else 0."""
        return self._filed_or(LIKELY)

    @cached_property
    def surely_in(self) -> Ints:
        """The same, with only those guesses that are sure enough to move mail for."""
        return self._filed_or(SURE)

    @cached_property
    def is_unsorted(self) -> Bools:
        """Whether a message awaits a category. Spam does not."""
        is_unsorted: Bools = (self.sorted_into == 0) & (self.table.categories.filed == 0) & ~self.is_spam
        return is_unsorted

    @cached_property
    def counts(self) -> dict[int, int]:
        """How many messages are sorted into each category, by its id, and under 0 how many are unsorted."""
        if not self.by_id:
            return {}
        sizes = np.bincount(self.sorted_into, minlength=max(self.by_id) + 1)
        return {0: int(np.count_nonzero(self.is_unsorted))} | {one: int(sizes[one]) for one in self.by_id}

    def members(self, category_id: int) -> Bools:
        """Say which messages are in a category, or for 0 which are unsorted."""
        return self.sorted_into == category_id if category_id else self.is_unsorted

    def members_named(self, name: str) -> Bools:
        """The same by name, which may also be UNSORTED or NONE."""
        if name.casefold() in (UNSORTED, NONE):
            return self.is_unsorted if name.casefold() == UNSORTED else self.sorted_into == 0
        if (category := self.table.categories.named(name)) is None:
            raise TriageError(f"There is no category “{name}”.")
        return self.members(category.id)

    def members_like(self, text: str) -> Bools:
        """The same for a search, where part of a name will do."""
        if text.casefold() in (UNSORTED, NONE) or self.table.categories.named(text):
            return self.members_named(text)
        return np.isin(
            self.sorted_into, [one.id for one in self.by_id.values() if text.casefold() in one.name.casefold()]
        )

    def status_of(self, message_id: int) -> CategoryStatus | None:
        """Return None for a message that is gone, and for all while there are no categories."""
        if not self.by_id or (row := self.table.row(message_id)) is None:
            return None
        filed, likely, sorted_into = (
            self.by_id.get(int(ids[row]))
            for ids in (self.table.categories.filed, self.guesses.categories, self.sorted_into)
        )
        probability = float(self.guesses.probabilities[row]) if likely else None
        return CategoryStatus(filed, likely, probability, sorted_into, self._basis(row))

    def moved_since(self, earlier: "CategorySnapshot", except_ids: SomeIds) -> Ids:
        """Return the messages that are now sorted elsewhere."""
        here, there = self.table.shared_rows(earlier.table)
        moved = here[self.sorted_into[here] != earlier.sorted_into[there]]
        return np.setdiff1d(self.table.ids[moved], np.asarray(except_ids, np.int64))

    def _basis(self, row: int) -> Basis:
        categories, guesses = self.table.categories, self.guesses
        if categories.filed[row]:
            return Basis.USER if categories.is_filed_by_user[row] else Basis.IMPORT
        if self.sorted_into[row]:
            return Basis.RULE if categories.by_rule[row] else Basis.GUESS
        if not guesses.categories[row]:
            return Basis.UNTRAINED
        if not guesses.is_familiar[row]:
            return Basis.UNFAMILIAR
        return Basis.SPAM if guesses.probabilities[row] >= LIKELY else Basis.WEAK_GUESS

    def _filed_or(self, least_probability: float) -> Ints:
        filed = self.table.categories.filed
        if not self.by_id:
            return filed
        guessed = self.guesses.from_probability(least_probability)
        # A forged receipt must not be listed with the real ones, unless the user keeps that category for spam.
        examples = filed > 0
        spam_lead = np.bincount(filed[examples], np.where(self.is_spam[examples], 1, -1), max(self.by_id) + 1)
        guessed[self.is_spam & (spam_lead <= 0)[guessed] & (self.table.categories.by_rule == 0)] = 0
        return np.where(filed == NO_CATEGORY, 0, np.where(examples, filed, guessed))
