"""The data folder, temporary files that are always cleaned up, and atomic replacement."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from triage.errors import TriageError


def data_folder() -> Path:
    return Path(os.environ.get("TRIAGE_HOME") or platformdirs.user_data_path("triage", appauthor=False))


def last_modified(path: Path) -> float:
    """Return when a file, or anything in a folder, last changed on this disk. What is missing gives 0."""
    files = [str(path), f"{path}-wal"]  # an SQLite database keeps its newest rows in a log
    for parent, folders, names in os.walk(path):
        files += (f"{parent}{os.sep}{name}" for name in (*folders, *names))
    newest = 0.0
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116  (a Maildir has too many files for Path)
            # A copy may keep an old mtime. Only on Windows does ctime not tell of every change.
            newest = max(newest, status.st_ctime, status.st_mtime if os.name == "nt" else 0)
    return newest


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a private folder in the system's temporary folder."""
    with blaming_temporary_folder(), _tracked_folder(Path(tempfile.gettempdir())) as folder:
        yield folder


@contextmanager
def blaming_temporary_folder() -> Iterator[None]:
    """Name the temporary folder if the block, which writes nowhere else, runs out of space."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise TriageError(temporary_folder_is_full()) from error
        raise


def temporary_folder_is_full() -> str:
    return f"The temporary folder {tempfile.gettempdir()} is full. Free some space there, or set TMPDIR to another."


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty private file, which takes the place of `path` once it is complete and on the disk."""
    target = Path(os.path.realpath(path))
    try:
        with _tracked_folder(target.parent) as folder:
            draft = folder / "draft"
            draft.touch(mode=0o600)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise TriageError(f"Could not write {path}: {error.strerror or error}. Nothing was changed.") from error


def remove_leftovers() -> None:
    """Remove the temporary folders of processes that were killed."""
    for record in _records_folder().glob(".triage-*.part"):
        from filelock import FileLock

        lock = record.with_suffix(".lock")
        with suppress(OSError):  # a held lock raises one too: its owner is still running
            with FileLock(lock, blocking=False):
                shutil.rmtree(Path(os.fsdecode(record.read_bytes()), record.name), ignore_errors=True)
                record.unlink()
            lock.unlink(missing_ok=True)


def _records_folder() -> Path:
    return data_folder() / "temporary"


@contextmanager
def _tracked_folder(parent: Path) -> Iterator[Path]:
    """Make a folder, and keep a locked record of it for `remove_leftovers` while it exists."""
    from filelock import FileLock

    folder = parent.absolute() / f".triage-{os.urandom(8).hex()}.part"
    record = _records_folder() / folder.name
    with ExitStack() as cleanup:
        with suppress(OSError):  # a read-only data folder must not stop an export
            data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            record.parent.mkdir(exist_ok=True)
            lock = FileLock(record.with_suffix(".lock"), thread_local=False)
            lock.acquire()
            cleanup.callback(Path(lock.lock_file).unlink, missing_ok=True)
            cleanup.callback(lock.release)
            record.write_bytes(os.fsencode(folder.parent))
            cleanup.callback(record.unlink, missing_ok=True)
        folder.mkdir(mode=0o700)
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder
