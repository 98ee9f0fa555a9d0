"""Messages grouped by sender, domain or mailing list."""

import time
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from triage.actions import browsing, labelling
from triage.actions.browsing import Listing
from triage.actions.unsubscribing import unsubscribe_address
from triage.addresses import Patterns, canonical, domain_of
from triage.engine.batches import as_imported
from triage.engine.core import Engine
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import MessageStatus, Snapshot
from triage.message import Kind, Label, Verdict
from triage.model.arrays import Ints
from triage.store import lookups
from triage.store.bulk import Ids, SomeIds
from triage.store.messages import UNDATED

_MOST_RECENT = 12
_CLOCK_SKEW_SECONDS = 24 * 3600


class Grouping(Enum):
    SENDER = auto()
    DOMAIN = auto()
    LIST = auto()


class SenderOrder(Enum):
    SIZE = auto()
    SPAM = auto()
    UNSURE = auto()
    LATEST = auto()
    NAME = auto()


class Groups(NamedTuple):
    """One entry for each group. A group's id is that of its first message, which later imports do not change."""

    ids: Ids  # rising
    patterns: list[str]  # as a rule names it: an address, "@domain" or "list:ID"
    latest_rows: Ints
    rows: Ints  # the table's rows that are in any group, and beside each its group
    group_of: Ints


class Sender(NamedTuple):
    pattern: str
    size: int
    spam: int
    unsure: int
    latest_id: int
    rule: Label | None

    @property
    def ham(self) -> int:
        return self.size - self.spam - self.unsure

    @property
    def address(self) -> str:
        return self.pattern.removeprefix("list:").removeprefix("@")

    @property
    def is_one_address(self) -> bool:
        return self.address == self.pattern


class SenderDetails(NamedTuple):
    recent: list[tuple[Listing, MessageStatus]]
    unsubscribe_address: str | None


@dataclass(frozen=True)
class SenderTable:
    """The groups, with their counts in one snapshot."""

    snapshot: Snapshot
    groups: Groups
    sizes: Ints
    spam: Ints
    unsure: Ints
    rules: Patterns[Label]

    def sender(self, group_id: int) -> Sender:
        index = int(self.groups.ids.searchsorted(group_id))
        pattern, latest_id = self.groups.patterns[index], self.snapshot.table.ids[self.groups.latest_rows[index]]
        rule = next((self.rules.values[spelling] for spelling in self.rules.spellings_of(pattern)), None)
        counts = self.sizes[index], self.spam[index], self.unsure[index]
        return Sender(pattern, int(counts[0]), int(counts[1]), int(counts[2]), int(latest_id), rule)

    def patterns(self, group_ids: SomeIds) -> list[str]:
        return [self.groups.patterns[index] for index in self.groups.ids.searchsorted(group_ids)]

    def message_ids(self, group_ids: SomeIds) -> Ids:
        is_chosen = np.isin(self.groups.ids, group_ids)
        return self.snapshot.table.ids[self.groups.rows[is_chosen[self.groups.group_of]]]

    def listed(self, order: SenderOrder, wanted: str = "") -> Ids:
        """Return the ids of the groups whose address holds a text."""
        patterns = self.groups.patterns
        if order is SenderOrder.NAME:
            indexes = np.array(sorted(range(len(patterns)), key=patterns.__getitem__), np.intp)
        else:
            latest = _plausible_times(self.snapshot.table)[self.groups.latest_rows]
            keys = {SenderOrder.SPAM: self.spam, SenderOrder.UNSURE: self.unsure, SenderOrder.LATEST: latest}
            indexes = np.lexsort((-self.sizes, -keys.get(order, self.sizes)))
        if wanted := wanted.strip().casefold():
            indexes = indexes[np.array([wanted in pattern for pattern in patterns], bool)[indexes]]
        return self.groups.ids[indexes]


class SenderDirectory:
    """Caches the groups until the messages change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cache: dict[Grouping, tuple[int, Groups]] = {}

    def table(self, snapshot: Snapshot, grouping: Grouping) -> SenderTable:
        groups = self._groups(snapshot.table, grouping)
        signs, count = snapshot.sorted_as[groups.rows], len(groups.ids)
        sizes, spam, unsure = (
            np.bincount(groups.group_of[some], minlength=count) for some in (..., signs > 0, signs == 0)
        )
        return SenderTable(snapshot, groups, sizes, spam, unsure, Patterns(labelling.rules(self._engine)))

    def group_ahead(self, table: LabelTable) -> None:
        for grouping in Grouping if table.of_kind(Kind.EMAIL).any() else [Grouping.SENDER]:
            self._groups(table, grouping)

    def _groups(self, table: LabelTable, grouping: Grouping) -> Groups:
        cached = self._cache.get(grouping)
        if cached is None or cached[0] != table.revision.messages:
            cached = self._cache[grouping] = table.revision.messages, _group(self._engine, table, grouping)
        return cached[1]


def details(engine: Engine, senders: SenderTable, group_id: int) -> SenderDetails:
    snapshot, sender = senders.snapshot, senders.sender(group_id)
    rows = snapshot.table.rows(senders.message_ids([group_id]))
    rows = rows[np.argsort(_plausible_times(snapshot.table)[rows], kind="stable")[::-1]]
    listings = browsing.listings(engine, newest := snapshot.table.ids[rows[:_MOST_RECENT]])
    recent = [
        (listings[one], status) for one in newest.tolist() if one in listings and (status := snapshot.status_of(one))
    ]
    address = None
    if sender.ham > sender.spam and sender.rule is not Label.SPAM:
        newest_ham = snapshot.table.ids[rows[snapshot.sorted_as[rows] < 0][:1]]
        for stored in browsing.load(engine, newest_ham, with_raw=True):
            address = unsubscribe_address(as_imported(stored.message), Verdict.HAM)
    return SenderDetails(recent, address)


def _group(engine: Engine, table: LabelTable, grouping: Grouping) -> Groups:
    with engine.database.reading() as connection:
        values, sizes, ids = lookups.grouped_by(connection, "list_id" if grouping is Grouping.LIST else "address")
    if grouping is Grouping.SENDER:
        patterns = list(canonical(values).values())
    elif grouping is Grouping.DOMAIN:
        patterns = [domain and f"@{domain}" for domain in map(domain_of, values)]
    else:
        patterns = [f"list:{value}" for value in values]
    code_of = {pattern: code for code, pattern in enumerate(dict.fromkeys(["", *patterns]))}
    codes = np.zeros(len(table.ids), np.intp)
    is_known = np.isin(ids, table.ids)  # the database may be ahead of the table
    codes[table.rows(ids[is_known])] = np.array([code_of[one] for one in patterns], np.intp).repeat(sizes)[is_known]

    rows = np.flatnonzero(codes)
    _, firsts, inverse = np.unique(codes[rows], return_index=True, return_inverse=True)
    first_rows, group_of = np.unique(rows[firsts][inverse], return_inverse=True)
    by_time = np.lexsort((_plausible_times(table)[rows], group_of))
    latest_rows = rows[by_time[np.cumsum(np.bincount(group_of)) - 1]]
    names = list(code_of)
    return Groups(
        table.ids[first_rows], [names[code] for code in codes[first_rows].tolist()], latest_rows, rows, group_of
    )


def _plausible_times(table: LabelTable) -> Ints:
    """Spam is often dated in the future, to stay at the top of a list."""
    times = table.catalog.timestamps
    return np.where(times > time.time() + _CLOCK_SKEW_SECONDS, UNDATED, times)
