"""Named numbers: settings, and the counters by which one process notices another's changes."""

from enum import Flag, StrEnum, auto
from typing import NamedTuple

from sqlalchemy import Connection


class Name(StrEnum):
    HAM_CUTOFF = "ham cut-off"
    SPAM_CUTOFF = "spam cut-off"
    LAST_SEEN_ID = "last seen id"
    SEARCH_VERSION = "search version"
    SEARCH_REACHED = "search reached"


class Change(Flag):
    """What a write changed. Each has a counter in `Revision`."""

    MESSAGES = auto()
    PLACES = auto()
    LABELS = auto()
    RULES = auto()
    SETTINGS = auto()
    CATEGORIES = auto()
    ACCOUNTS = auto()


class Revision(NamedTuple):
    """Every counter only grows, so of two revisions of one database the greater is the newer."""

    messages: int
    places: int
    labels: int
    rules: int
    settings: int
    categories: int
    accounts: int

    def changes_since(self, other: "Revision") -> Change:
        changed = Change(0)
        for change, ours, theirs in zip(Change, self, other, strict=True):
            if ours != theirs:
                changed |= change
        return changed


_COUNTERS = {change: f"{field} revision" for change, field in zip(Change, Revision._fields, strict=True)}


def get(connection: Connection, name: str, default: float = 0) -> float:
    value = connection.exec_driver_sql("SELECT value FROM meta WHERE name = ?", (str(name),)).scalar()
    return default if value is None else float(value)


def put(connection: Connection, name: str, value: float) -> None:
    connection.exec_driver_sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", (str(name), value))


def bump(connection: Connection, changed: Change) -> None:
    for change in changed:
        put(connection, _COUNTERS[change], get(connection, _COUNTERS[change]) + 1)


def revision(connection: Connection) -> Revision:
    values: dict[str, float] = dict(connection.exec_driver_sql("SELECT name, value FROM meta").all())
    return Revision(*(int(values.get(counter, 0)) for counter in _COUNTERS.values()))
