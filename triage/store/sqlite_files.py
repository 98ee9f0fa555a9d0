"""A database as files on the disk: opening, recognising and copying them."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from triage.files import replacing
from triage.store.failures import StoreError, translate_errors
from triage.store.schema import APPLICATION_ID

SIDECAR_ENDINGS = "-wal", "-shm", "-journal"


def uri(path: PurePath, parameters: str) -> str:
    """Unlike `as_uri`, this leaves a network share's server in the path, where SQLite wants it."""
    posix = path.as_posix()
    return f"file://{quote(os.fsencode(posix if posix.startswith('/') else '/' + posix), safe='/:')}?{parameters}"


def sidecars(path: Path) -> list[Path]:
    """List the files that SQLite keeps beside a database while it is open, or after a crash."""
    return [Path(f"{path.resolve()}{ending}") for ending in SIDECAR_ENDINGS]


def is_read_only(path: Path) -> bool:
    return not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK))


def require_ours(path: Path) -> None:
    # An ordinary connection would fold another program's write-ahead log into its file.
    with translate_errors(path), closing(sqlite3.connect(uri(path, "immutable=1"), uri=True)) as peek:
        try:
            (owner,) = peek.execute("PRAGMA application_id").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
                return  # perhaps only in mid-write, which a real connection can tell
            raise
    if owner != APPLICATION_ID:
        raise StoreError(f"{path} is not a Triage database. It was left as it is.")


def copy(source: Path, target: Path) -> None:
    """Copy a database, with what is still in its write-ahead log, even while it is being written."""
    has_log = any(sidecar.exists() for sidecar in sidecars(source))
    # Only `immutable` opens a database on a read-only drive, and it ignores the log.
    parameters = "immutable=1" if is_read_only(source) and not has_log else "mode=rw"
    with replacing(target) as draft, closing(sqlite3.connect(draft)) as duplicate:
        with translate_errors(source):
            original = sqlite3.connect(uri(source, parameters), uri=True)
        with closing(original):
            with translate_errors(source):
                original.execute("SELECT count(*) FROM sqlite_master")
            with translate_errors(target):
                duplicate.execute("PRAGMA journal_mode=OFF")  # the draft is dropped if this fails
                original.backup(duplicate)
