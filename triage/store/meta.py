"""Named numbers: settings, and the counters by which one process notices another's changes."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from triage.store.schema import numbers


class Name(StrEnum):
    MESSAGES_REVISION = "messages revision"
    LABELS_REVISION = "labels revision"
    HAM_CUTOFF = "ham cut-off"
    SPAM_CUTOFF = "spam cut-off"
    SEARCH_VERSION = "search version"
    SEARCH_REACHED = "search reached"


class Revision(NamedTuple):
    """Both only grow, so of two revisions of one database the greater is the newer."""

    messages: int
    labels: int


def get(connection: Connection, name: Name, default: float = 0) -> float:
    value = connection.scalar(select(numbers.c.value).where(numbers.c.name == name))
    return default if value is None else float(value)


def put(connection: Connection, name: Name, value: float) -> None:
    connection.execute(insert(numbers).values(name=name, value=value).prefix_with("OR REPLACE"))


def bump(connection: Connection, name: Name) -> None:
    put(connection, name, get(connection, name) + 1)


def revision(connection: Connection) -> Revision:
    return Revision(int(get(connection, Name.MESSAGES_REVISION)), int(get(connection, Name.LABELS_REVISION)))
