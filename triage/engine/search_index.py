"""Search, and the upkeep of its index."""

from collections.abc import Iterator
from contextlib import contextmanager

from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.message import clean_text
from triage.store import search
from triage.store.bulk import Ids
from triage.store.failures import DamagedIndex
from triage.store.search import Field as Field


def index_more(engine: Engine) -> bool:
    """Bring the index one slice nearer to date, and say whether there was anything to do."""
    with engine.database.reading() as connection:
        if not search.is_behind(connection):
            return False
    if engine.closing.is_set():
        raise Cancelled
    with _dropping_a_damaged_index(engine), engine.database.writing() as connection:
        search.catch_up(connection)
    return True


def find(engine: Engine, term: str, field: Field | None = None) -> Ids:
    """Return the messages that hold one word or phrase, once the index has caught up."""
    while True:
        with _dropping_a_damaged_index(engine), engine.database.reading() as connection:
            if not search.is_behind(connection):
                return search.find(connection, clean_text(term), field)
        index_more(engine)


@contextmanager
def _dropping_a_damaged_index(engine: Engine) -> Iterator[None]:
    try:
        yield
    except DamagedIndex:
        with engine.database.writing() as connection:
            search.drop(connection)
