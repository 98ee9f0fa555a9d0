"""Open the SQLite file safely, and lend out transactions on it."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine

from triage.files import temporary_folder
from triage.progress import Progress, no_progress
from triage.store import meta, sqlite_files
from triage.store.failures import UNWRITABLE, Busy, StoreError, translate_errors
from triage.store.schema import APPLICATION_ID, REVISION
from triage.tuning import CORES

_WAIT_SECONDS = 60
_UPGRADING = "Upgrading the database"


class Database:
    """One database file, for use from any thread.

    One that cannot be written is read through a temporary copy, where it can be migrated and indexed.
    """

    def __init__(self, path: Path, *, create: bool = True, progress: Progress = no_progress) -> None:
        self.path = self._file = path = path.absolute()
        self._one_writer = threading.Lock()
        self._cleanup = ExitStack()
        self._opened: os.stat_result | None = None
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
            elif path.is_file() and sqlite_files.is_read_only(path):
                sqlite_files.require_ours(path)
                self._file = self._cleanup.enter_context(temporary_folder()) / path.name
                sqlite_files.copy(path, self._file)
            self._opened = self._file.stat()
            self._prepare(progress)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise StoreError(f"{path} cannot be opened: {error.strerror}.") from error
            raise

    @property
    def is_read_only(self) -> bool:
        return self._file != self.path

    def files(self) -> list[Path]:
        return [self.path.resolve(), *sqlite_files.sidecars(self.path)]

    def close(self) -> None:
        with suppress(StoreError):
            self.require_in_place()
        self._opened = None
        self._engine.dispose()
        self._cleanup.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Lend a steady view of the data, which never waits for a writer."""
        with translate_errors(self.path), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self, *, derived: bool = False) -> Iterator[Connection]:
        """Lend a transaction that is on the disk when the block ends, or undone if the block fails.

        On a read-only database, one that raises the revision fails unless it writes only `derived` data.
        """
        self.require_in_place()
        with self._one_writer, translate_errors(self.path), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            before = meta.revision(connection) if self.is_read_only and not derived else None
            yield connection
            if before and meta.revision(connection) != before:
                raise StoreError(f"{self.path} {UNWRITABLE}.")
        self.require_in_place()

    def require_in_place(self) -> None:
        """Fail if the file has been moved, deleted or replaced, since SQLite would go on writing to nowhere."""
        with suppress(OSError):
            if self._opened is None or os.path.samestat(self._opened, self._file.stat()):
                return
        # The log stays behind under the old name. Our open connections can still empty it into the moved file.
        with suppress(Exception), self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        raise StoreError(
            f"{self.path} was moved, deleted or replaced while it was open, so nothing more can be saved. "
            "Open it where it is now, or restore a backup."
        )

    def copy_to(self, target: Path) -> None:
        self.require_in_place()
        sqlite_files.copy(self._file, target)

    def check_integrity(self) -> None:
        with self.reading() as connection:
            if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise StoreError(f"{self.path} is damaged. It was left as it is.")

    def forget_deleted(self) -> None:
        """Empty the write-ahead log, where deleted text would linger."""
        with self._one_writer, translate_errors(self.path), closing(self._connect()) as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _connect(self) -> sqlite3.Connection:
        uri = sqlite_files.uri(self._file, "mode=rw")  # so that a file that has gone is not made anew, empty
        connection = sqlite3.connect(uri, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        try:
            # With temporary tables in memory, a full disk is always the database's own.
            connection.executescript(
                "PRAGMA foreign_keys=ON; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY;"
                f"PRAGMA threads={CORES}"
            )
        except sqlite3.Error:
            connection.close()  # or the error would keep a damaged file locked, and a restore would be refused
            raise
        return connection

    def _prepare(self, progress: Progress) -> None:
        # When several processes set up one file at once, SQLite turns some away without waiting, lest they deadlock.
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                with translate_errors(self.path):
                    if self._file.stat().st_size:
                        sqlite_files.require_ours(self._file)
                    if (found := self._schema_revision()) is None:
                        self._create()
                    elif found != REVISION:
                        self._migrate(found, progress)
                    with self._engine.connect() as connection:
                        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                    return
            except Busy:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def _schema_revision(self) -> str | None:
        with self.reading() as connection:
            if connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
                return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
        return None

    def _migrate(self, found: str, progress: Progress) -> None:
        from triage.store import migrations  # Alembic is slow to import

        if found not in migrations.known_revisions():
            raise StoreError(f"{self.path} was written by a newer Triage. Update Triage to open it.")
        with self._engine.connect() as connection:
            # Rebuilding a table drops the old one, which must not take the rows that refer to it along.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            # Read again under the lock, since another process may have migrated meanwhile.
            if not self.is_read_only and self._schema_revision() == found:
                progress(_UPGRADING, 0)
                self.copy_to(self.path.with_name(f"{self.path.name}.before-{REVISION}.backup"))
            migrations.upgrade(connection, partial(progress, _UPGRADING))
            connection.commit()
        self._engine.dispose()  # that connection must not be used again without foreign keys

    def _create(self) -> None:
        from triage.store import tables

        # The owner's mark is the first thing written, so the file is never seen without it.
        with closing(self._connect()) as connection:
            connection.executescript(
                f"PRAGMA page_size=32768; PRAGMA application_id={APPLICATION_ID}; PRAGMA auto_vacuum=INCREMENTAL"
            )
            connection.execute("VACUUM")
        self._engine.dispose()  # pooled connections have seen the old page size
        with self.writing() as connection:
            if not connection.exec_driver_sql("SELECT 1 FROM sqlite_master").first():  # or another process was first
                tables.create(connection)
