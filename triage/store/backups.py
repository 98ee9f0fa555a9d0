"""Backing a database up, and putting a backup in its place."""

import glob
import sqlite3
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from triage.files import replacing
from triage.progress import Progress, no_progress
from triage.store import sqlite_files
from triage.store.database import Database
from triage.store.failures import Busy, StoreError, translate_errors
from triage.store.sqlite_files import SIDECAR_ENDINGS, sidecars


def back_up(database: Database, target: Path) -> None:
    if target.exists() and target.samefile(database.path):
        raise StoreError("A backup cannot replace the database itself. Choose another name.")
    real = str(target.resolve())
    is_sidecar = any(real.endswith(ending) and Path(real.removesuffix(ending)).exists() for ending in SIDECAR_ENDINGS)
    if is_sidecar or any(sidecar.exists() for sidecar in sidecars(target)):
        raise StoreError(
            f"{target} belongs to a database that is in use, or was not closed, and is left as it is. "
            "Choose another name."
        )
    database.copy_to(target)


def restore(backup: Path, path: Path, progress: Progress = no_progress) -> Path | None:
    """Replace the database at `path`, which must be closed, with a copy of a backup. Return where the old one went."""
    if not backup.is_file():
        raise StoreError(f"There is no backup at {backup}.")
    path = path.resolve()
    if path.exists() and path.samefile(backup):
        raise StoreError("That is the database itself. Choose a backup of it.")
    sqlite_files.require_ours(backup)
    _require_unused(path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as draft:
        sqlite_files.copy(backup, draft)
        try:
            with closing(Database(draft, progress=progress)) as restored:
                restored.check_integrity()
        except StoreError as error:
            raise StoreError(str(error).replace(str(draft), str(backup))) from error
        _require_unused(path)
        return _move_aside(path)


def remove_automatic_copies(path: Path) -> None:
    """Remove the copies that upgrades and restores have left beside a database."""
    for kind in ("before-[0-9][0-9][0-9][0-9]", "replaced-[0-9]*"):
        for copy in path.parent.glob(f"{glob.escape(path.name)}.{kind}.backup"):
            for file in (*sidecars(copy), copy):
                file.unlink(missing_ok=True)


def _require_unused(path: Path) -> None:
    if not (path.exists() and path.stat().st_size):
        return
    try:
        with translate_errors(path), closing(sqlite3.connect(path, timeout=1)) as connection:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except Busy as error:
        raise StoreError(f"{path} is in use. Close every other Triage window and command, and try again.") from error
    except StoreError:
        pass  # a damaged database is the usual reason to restore


def _move_aside(path: Path) -> Path | None:
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    names = (path.with_name(f"{path.name}.replaced-{stamp}{f'-{n}' * (n > 1)}.backup") for n in count(1))
    aside, existed = next(name for name in names if not name.exists()), path.exists()
    # A log left in place would be applied to the restored file.
    for old, new in zip((*sidecars(path), path), (*sidecars(aside), aside), strict=True):
        if old.exists():
            old.rename(new)
    return aside if existed else None
