"""Open the SQLite file safely, and lend out transactions on it."""

import glob
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from triage.errors import TriageError
from triage.store.schema import APPLICATION_ID, REVISION
from triage.tuning import CORES

_WAIT_SECONDS = 60
_NOT_OURS = "is not a Triage database. It was left as it is"
_UNWRITABLE = "cannot be written. Check that the file and its folder are not read-only"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being held by another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that is not read-only",
    sqlite3.SQLITE_CORRUPT: "is damaged. It was left as it is; open a backup or start a new database",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. What was saved before is safe",
    sqlite3.SQLITE_IOERR: "could not be read or written; the disk may be full. What was saved before is safe",
    sqlite3.SQLITE_NOTADB: "is not a Triage database, or is damaged. It was left as it is",
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
}


class StoreError(TriageError):
    """The database's surroundings are at fault. Any other database error is our own bug."""


class DamagedIndex(StoreError):
    """Only the search index is damaged, and that can be built again."""


class _Busy(StoreError):
    pass


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
        if code & 0xFF not in _CAUSES:
            raise
        kind = {sqlite3.SQLITE_CORRUPT_VTAB: DamagedIndex, sqlite3.SQLITE_BUSY: _Busy}.get(code, StoreError)
        raise kind(f"{path} {_CAUSES[code & 0xFF]}.") from error


class Database:
    """One database file, for use from any thread."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.path = path = path.absolute()
        self._one_writer = threading.Lock()
        # Parameters hold message text, which must stay out of error logs.
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1, hide_parameters=True
        )
        try:
            if not path.exists():
                if not create:
                    raise StoreError(f"There is no database at {path}. Import some messages first.")
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._get_ready()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise StoreError(f"{path} cannot be opened: {error.strerror}.") from error
            raise

    def files(self) -> list[Path]:
        return [Path(f"{self.path.resolve()}{ending}") for ending in ("", "-wal", "-shm")]

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Lend a steady view of the data, which never waits for a writer."""
        with translate_errors(self.path), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Lend a transaction that is on the disk when the block ends, or undone if the block fails."""
        with self._one_writer, translate_errors(self.path), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def back_up(self, target: Path) -> None:
        if target.exists() and target.samefile(self.path):
            raise StoreError("A backup cannot replace the database itself. Choose another name.")
        try:
            with tempfile.TemporaryDirectory(dir=target.parent) as folder, translate_errors(target):
                draft = Path(folder, target.name)
                draft.touch(mode=0o600)
                with closing(self._connect()) as ours, closing(sqlite3.connect(draft)) as copy:
                    ours.backup(copy)
                draft.replace(target)
        except OSError as error:
            raise StoreError(f"{target} cannot be written: {error.strerror}.") from error

    def forget_deleted(self) -> None:
        """Empty the write-ahead log, where deleted text would linger."""
        with self._one_writer, translate_errors(self.path), closing(self._connect()) as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def remove_migration_backups(self) -> None:
        for backup in self.path.parent.glob(f"{glob.escape(self.path.name)}.before-[0-9][0-9][0-9][0-9].backup"):
            backup.unlink()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        connection.executescript(
            f"PRAGMA foreign_keys=ON; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA threads={CORES}"
        )
        return connection

    def _get_ready(self) -> None:
        # When several processes set up one file at once, SQLite turns some away without waiting, lest they deadlock.
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                with translate_errors(self.path):
                    self._refuse_a_stranger()
                    return self._migrate()
            except _Busy:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def _refuse_a_stranger(self) -> None:
        if not self.path.stat().st_size:
            return
        # An ordinary connection would fold another program's write-ahead log into its file.
        with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as peek:
            try:
                (owner,) = peek.execute("PRAGMA application_id").fetchone()
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
                    return  # perhaps only in mid-write, which a real connection can tell
                raise
        if owner != APPLICATION_ID:
            raise StoreError(f"{self.path} {_NOT_OURS}.")

    def _revision(self) -> str | None:
        with self.reading() as connection:
            if connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
                return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
        return None

    def _migrate(self) -> None:
        found = self._revision()
        if found != REVISION:
            from triage.store import migrations  # Alembic is slow to import

            if found is not None:
                if found not in migrations.known_revisions():
                    raise StoreError(f"{self.path} was written by a newer Triage. Update Triage to open it.")
                self.back_up(self.path.with_name(f"{self.path.name}.before-{REVISION}.backup"))
            else:
                self._start_file()
            with self.writing() as connection:
                migrations.upgrade(connection)
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def _start_file(self) -> None:
        # The owner's mark is the first thing written, so the file is never seen without it.
        with closing(self._connect()) as connection:
            connection.executescript(
                f"PRAGMA page_size=32768; PRAGMA application_id={APPLICATION_ID}; PRAGMA auto_vacuum=INCREMENTAL"
            )
            connection.execute("VACUUM")
        self._engine.dispose()  # pooled connections have seen the old page size
