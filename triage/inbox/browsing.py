"""Views, search and order: from a question about the messages to a list of ids."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from triage.errors import Cancelled
from triage.inbox.searching import find
from triage.inbox.service import Inbox
from triage.inbox.snapshot import Snapshot
from triage.inbox.state import State
from triage.model.arrays import Bools, Ints
from triage.store import messages, sources
from triage.store.bulk import Ids as Ids
from triage.store.bulk import SomeIds
from triage.store.messages import Listing as Listing
from triage.store.messages import Stored as Stored

_LOADED_AT_ONCE = 200


class View(Enum):
    QUESTIONS = auto()  # one of each wording among the unsure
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


class Query(NamedTuple):
    view: View = View.ALL
    source_id: int | None = None
    among: Ids | None = None
    search: str = ""
    order: Order = Order.IMPORTED
    descending: bool = False
    pinned: Ids | None = None  # stay listed although they have left the view


def in_view(snapshot: Snapshot, view: View) -> Bools:
    if view is View.ALL:
        return np.ones(len(snapshot.state.ids), bool)
    if view is View.QUESTIONS:
        judged = snapshot.judgement
        if judged is None or judged.state.catalog is not snapshot.state.catalog:
            return in_view(snapshot, View.UNSURE)
        return snapshot.state.mask(snapshot.state.ids[judged.library.distinct(in_view(snapshot, View.UNSURE))])
    if view is View.SUSPECTS:
        return snapshot.state.mask(snapshot.suspects)
    members: Bools = snapshot.sorted_as == {View.SPAM: 1, View.UNSURE: 0, View.HAM: -1}[view]
    return members


def counts(snapshot: Snapshot) -> dict[View, int]:
    return {view: int(np.count_nonzero(in_view(snapshot, view))) for view in View}


class Browser:
    """Answers queries. It remembers what only an import or a removal can change."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._orders: dict[Order, tuple[int, Ints]] = {}  # each with the revision of the messages
        self._found: dict[tuple[int, int | None, str], Bools] = {}

    def select(self, snapshot: Snapshot, query: Query) -> Ids:
        state = snapshot.state
        wanted = in_view(snapshot, query.view) & self._matching(state, query.source_id, query.search.strip())
        if query.among is not None:
            wanted &= state.mask(query.among)
        if query.pinned is not None:
            wanted[state.rows(query.pinned)] = True
        if query.view is View.SUSPECTS:
            rows = state.rows(snapshot.suspects)
        elif query.order is Order.SCORE:
            rows = np.flatnonzero(wanted)
            rows = rows[np.lexsort((snapshot.opinions.log_odds[rows], snapshot.sorted_as[rows]))]
        else:
            rows = self._ordered(state, query.order)
        rows = rows[wanted[rows]]
        return state.ids[rows[::-1] if query.descending and query.view is not View.SUSPECTS else rows]

    def sort_ahead(self, snapshot: Snapshot) -> None:
        """Work out the slow orders before they are asked for. This may run beside `select`."""
        for order in (Order.SENDER, Order.SUBJECT):
            self._ordered(snapshot.state, order)

    def _ordered(self, state: State, order: Order) -> Ints:
        if order is Order.IMPORTED:
            return np.arange(len(state.ids))
        if (known := self._orders.get(order)) and known[0] == state.revision.messages:
            return known[1]
        rows: Ints
        if order is Order.DATE:
            # Newest first is the usual direction, and should leave undated messages in their file's order.
            rows = np.argsort(-state.catalog.timestamps, kind="stable")[::-1]
        else:
            with self._inbox.database.reading() as connection:
                rows = state.rows(messages.in_order_of(connection, "sender" if order is Order.SENDER else "subject"))
        self._orders[order] = state.revision.messages, rows
        return rows

    def _matching(self, state: State, source_id: int | None, wanted: str) -> Bools:
        if (key := (state.revision.messages, source_id, wanted)) not in self._found:
            matching = np.ones(len(state.ids), bool)
            if wanted:
                matching &= state.mask(find(self._inbox, wanted))
            if source_id is not None:
                with self._inbox.database.reading() as connection:
                    matching &= state.mask(sources.message_ids(connection, source_id))
            self._found = {key: matching}
        return self._found[key]


def listings(inbox: Inbox, ids: SomeIds) -> dict[int, Listing]:
    with inbox.database.reading() as connection:
        return messages.listings(connection, ids)


def load(inbox: Inbox, ids: SomeIds, *, with_raw: bool = False) -> Iterator[Stored]:
    step = _LOADED_AT_ONCE // 20 if with_raw else _LOADED_AT_ONCE  # a mail may run to many megabytes
    for start in range(0, len(ids), step):
        if inbox.closing.is_set():
            raise Cancelled
        with inbox.database.reading() as connection:
            stored = messages.load(connection, ids[start : start + step], with_raw=with_raw)
        yield from stored


def senders(inbox: Inbox, ids: SomeIds) -> dict[str, int]:
    """Count the messages of each address among these."""
    with inbox.database.reading() as connection:
        return messages.addresses(connection, ids)
