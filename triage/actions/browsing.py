"""Views, search and order: from a question about the messages to a list of ids."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from triage.actions import visits
from triage.actions.searching import Searcher
from triage.actions.wording import listed
from triage.engine.core import Engine
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import Snapshot
from triage.errors import Cancelled
from triage.model.arrays import Bools, Ints
from triage.store import messages, sources
from triage.store.bulk import Ids as Ids
from triage.store.bulk import SomeIds
from triage.store.messages import Listing as Listing
from triage.store.messages import StoredMessage as StoredMessage

_LOADED_AT_ONCE = 200


class View(Enum):
    NEW = auto()
    UNSURE = auto()
    SPAM = auto()
    HAM = auto()
    ALL = auto()
    SUSPECTS = auto()


class Order(Enum):
    DATE = auto()
    SCORE = auto()
    SENDER = auto()
    SUBJECT = auto()
    IMPORTED = auto()
    GIVEN = auto()  # that of `Query.among`


class Query(NamedTuple):
    view: View = View.ALL
    source_id: int | None = None
    among: Ids | None = None
    search: str = ""
    order: Order = Order.IMPORTED
    descending: bool = False
    pinned: Ids | None = None  # messages that stay listed even if they have left the view
    category_id: int | None = None  # 0 for the unsorted


def in_view(snapshot: Snapshot, view: View) -> Bools:
    if view is View.ALL:
        return np.ones(len(snapshot.table.ids), bool)
    if view is View.NEW:
        return visits.is_new(snapshot.table)
    if view is View.SUSPECTS:
        return snapshot.table.mask(snapshot.suspects)
    members: Bools = snapshot.sorted_as == {View.SPAM: 1, View.UNSURE: 0, View.HAM: -1}[view]
    return members


def counts(snapshot: Snapshot) -> dict[View, int]:
    return {view: int(np.count_nonzero(in_view(snapshot, view))) for view in View}


def breakdown(snapshot: Snapshot, ids: Ids) -> str:
    """Count some messages as in "3 ham, 1 unsure and 2 spam"."""
    found = np.bincount(snapshot.sorted_as[snapshot.table.rows(ids)] + 1, minlength=3)
    return listed([f"{count:,} {name}" for name, count in zip(("ham", "unsure", "spam"), found, strict=True) if count])


class Browser:
    """Answers queries. It caches what only an import or a removal can change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._orders: dict[Order, tuple[int, Ints]] = {}  # each with the revision of the messages
        self._searcher = Searcher(engine)
        self._in_source: dict[tuple[int, int], Bools] = {}  # by revision and source

    def select(self, snapshot: Snapshot, query: Query) -> Ids:
        table = snapshot.table
        wanted = in_view(snapshot, query.view) & self._searcher.matching(snapshot, query.search)
        if query.source_id is not None:
            wanted &= self._from_source(table, query.source_id)
        if query.category_id is not None:
            wanted &= snapshot.categories.members(query.category_id)
        if query.among is not None:
            wanted &= table.mask(query.among)
        if query.pinned is not None:
            wanted[table.rows(query.pinned)] = True
        ranked = (
            snapshot.suspects if query.view is View.SUSPECTS else query.among if query.order is Order.GIVEN else None
        )
        if ranked is not None:
            rows = table.rows(ranked)
            return table.ids[rows[wanted[rows]]]
        if query.order is Order.SCORE:
            rows = np.flatnonzero(wanted)
            rows = rows[np.lexsort((snapshot.scores.log_odds[rows], snapshot.sorted_as[rows]))]
        else:
            rows = self._ordered(table, query.order)
        rows = rows[wanted[rows]]
        return table.ids[rows[::-1] if query.descending else rows]

    def sort_ahead(self, snapshot: Snapshot) -> None:
        """Work out the slow orders before they are asked for. This may run beside `select`."""
        for order in (Order.SENDER, Order.SUBJECT):
            self._ordered(snapshot.table, order)

    def _ordered(self, table: LabelTable, order: Order) -> Ints:
        if order is Order.IMPORTED:
            return np.arange(len(table.ids))
        if (known := self._orders.get(order)) and known[0] == table.revision.messages:
            return known[1]
        rows: Ints
        if order is Order.DATE:
            # Newest first is the usual direction, and should leave undated messages in their file's order.
            rows = np.argsort(-table.catalog.timestamps, kind="stable")[::-1]
        else:
            with self._engine.database.reading() as connection:
                rows = table.rows(messages.in_order_of(connection, "sender" if order is Order.SENDER else "subject"))
        self._orders[order] = table.revision.messages, rows
        return rows

    def _from_source(self, table: LabelTable, source_id: int) -> Bools:
        if (key := (table.revision.messages + table.revision.places, source_id)) not in self._in_source:
            with self._engine.database.reading() as connection:
                self._in_source = {key: table.mask(sources.message_ids(connection, source_id))}
        return self._in_source[key]


def listings(engine: Engine, ids: SomeIds) -> dict[int, Listing]:
    with engine.database.reading() as connection:
        return messages.listings(connection, ids)


def load(engine: Engine, ids: SomeIds, *, with_raw: bool = False) -> Iterator[StoredMessage]:
    step = _LOADED_AT_ONCE // 20 if with_raw else _LOADED_AT_ONCE  # a mail may run to many megabytes
    for start in range(0, len(ids), step):
        if engine.closing.is_set():
            raise Cancelled
        with engine.database.reading() as connection:
            stored = messages.load(connection, ids[start : start + step], with_raw=with_raw)
        yield from stored


def senders(engine: Engine, ids: SomeIds) -> dict[str, int]:
    """Count the messages of each address among these."""
    with engine.database.reading() as connection:
        return messages.addresses(connection, ids)
