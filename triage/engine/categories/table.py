"""The categories and what is filed in them at one moment, as arrays with one row for each message."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from triage.addresses import Patterns
from triage.model.arrays import Bools, Ints
from triage.model.categories.classifier import NO_CATEGORY
from triage.store.bulk import Ids, spread
from triage.store.categories import categories, filing
from triage.store.categories.categories import Category as Category
from triage.store.meta import Change
from triage.store.rules import covered


@dataclass(frozen=True)
class CategoryTable:
    """The arrays hold ids of categories, and 0 where nothing was said."""

    categories: dict[int, Category]  # in the user's order
    rules: dict[str, int]
    imported: Ints
    filed: Ints  # the user's word if there is one, which may be NO_CATEGORY, else the imported one
    is_filed_by_user: Bools
    by_rule: Ints

    @classmethod
    def read(
        cls, connection: Connection, ids: Ids, earlier: "CategoryTable | None", changed: Change
    ) -> "CategoryTable":
        """Read the table, taking from an earlier one whatever has not changed."""
        earlier = None if Change.MESSAGES in changed else earlier
        if earlier and not changed & (Change.CATEGORIES | Change.PLACES):
            return earlier
        if not (known := categories.every(connection)):
            nothing = np.broadcast_to(np.int32(0), len(ids))
            return cls({}, {}, nothing, nothing, np.broadcast_to(False, len(ids)), nothing)

        if earlier and Change.PLACES not in changed:
            imported = earlier.imported
        else:
            imported = _spread(ids, *filing.by_sources(connection))
        rules = filing.rules(connection)
        if earlier and earlier.rules == rules:
            by_rule = earlier.by_rule
        else:
            found = covered(connection, Patterns(rules))
            by_rule = _spread(ids, np.fromiter(found, np.int64), np.fromiter(found.values(), np.int64))
        by_user = _spread(ids, *filing.by_user(connection, NO_CATEGORY))
        return cls(known, rules, imported, np.where(by_user, by_user, imported), by_user != 0, by_rule)

    def named(self, name: str) -> Category | None:
        return categories.named(self.categories.values(), name)

    def trains_like(self, other: "CategoryTable") -> bool:
        """Say whether both file the same messages alike. They must be tables of the same messages."""
        return self is other or (
            np.array_equal(self.filed, other.filed) and np.array_equal(self.is_filed_by_user, other.is_filed_by_user)
        )


def _spread(ids: Ids, some: Ids, category_ids: Ids) -> Ints:
    return spread(ids, some, category_ids, np.int32)
