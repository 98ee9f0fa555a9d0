"""SQLite's errors in the user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from triage.errors import TriageError

UNWRITABLE = "cannot be written. Check that the file and its folder are not read-only"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being held by another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that is not read-only",
    sqlite3.SQLITE_CORRUPT: "is damaged. It was left as it is; restore a backup or start a new database",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. What was saved before is safe",
    sqlite3.SQLITE_IOERR: "could not be read or written; the disk may be full. What was saved before is safe",
    sqlite3.SQLITE_NOTADB: "is not a Triage database, or is damaged. It was left as it is",
    sqlite3.SQLITE_PERM: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
}


class StoreError(TriageError):
    """The database's surroundings are at fault. Any other database error is our own bug."""


class DamagedIndex(StoreError):
    """Only the search index is damaged, and that can be built again."""


class Busy(StoreError):
    """Another process holds the database."""


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
        if code & 0xFF not in _CAUSES:
            raise
        kind = {sqlite3.SQLITE_CORRUPT_VTAB: DamagedIndex, sqlite3.SQLITE_BUSY: Busy}.get(code, StoreError)
        raise kind(f"{path} {_CAUSES[code & 0xFF]}.") from error
