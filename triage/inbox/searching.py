"""Search, and the upkeep of its index."""

from collections.abc import Iterator
from contextlib import contextmanager

from triage.errors import Cancelled
from triage.inbox.service import Inbox
from triage.message import tidy
from triage.store import search
from triage.store.bulk import Ids
from triage.store.database import DamagedIndex


def index_more(inbox: Inbox) -> bool:
    """Bring the index one slice nearer to date, and say whether there was anything to do."""
    with inbox.database.reading() as connection:
        if not search.is_behind(connection):
            return False
    if inbox.closing.is_set():
        raise Cancelled
    with _dropping_a_damaged_index(inbox), inbox.database.writing() as connection:
        search.catch_up(connection)
    return True


def find(inbox: Inbox, wanted: str) -> Ids:
    while True:
        with _dropping_a_damaged_index(inbox), inbox.database.reading() as connection:
            if not search.is_behind(connection):
                return search.find(connection, tidy(wanted))
        index_more(inbox)


@contextmanager
def _dropping_a_damaged_index(inbox: Inbox) -> Iterator[None]:
    try:
        yield
    except DamagedIndex:
        with inbox.database.writing() as connection:
            search.drop(connection)
