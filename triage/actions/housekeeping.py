"""Listing and removing sources, backing up, restoring and erasing."""

from pathlib import Path

from triage.actions.accounts import managing
from triage.actions.exporting import refuse_to_overwrite_input
from triage.actions.importing import SAMPLES_PATH
from triage.engine import feature_store
from triage.engine.core import Engine, default_path
from triage.errors import TriageError
from triage.progress import Progress, on_terminal
from triage.store import backups
from triage.store import sources as stored
from triage.store.sources import Source as Source


def sources(engine: Engine) -> list[Source]:
    with engine.database.reading() as connection:
        return stored.every(connection)


def remove_source(engine: Engine, source_id: int) -> int:
    """Remove a source with all that it taught, and count the messages that went. Its file is not touched."""
    managing.forget_secrets(engine, source_id)
    with engine.database.writing() as connection:
        source = next((source for source in stored.every(connection) if source.id == source_id), None)
        if source is None:
            raise TriageError(f"There is no source {source_id}.")
        removed = stored.remove(connection, source_id, with_rules=source.path == SAMPLES_PATH)
        feature_store.forget(connection, removed)
    engine.database.forget_deleted()
    return len(removed)


def back_up(engine: Engine, target: Path) -> None:
    refuse_to_overwrite_input(engine, target)
    backups.back_up(engine.database, target)


def restore(backup: Path, database: Path | None, progress: Progress = on_terminal) -> str:
    """Put a backup in the place of a database that is closed, and say what was done."""
    aside = backups.restore(backup, database or default_path(), progress)
    return f"Restored {backup.name}." + (f" The database that it replaced is kept as {aside}." if aside else "")


def erase_everything(engine: Engine) -> None:
    managing.forget_secrets(engine)
    with engine.database.writing() as connection:
        stored.remove_everything(connection)
    engine.database.forget_deleted()
    backups.remove_automatic_copies(engine.path)
