"""Sources, backups and erasing."""

from pathlib import Path

from triage.errors import TriageError
from triage.inbox import library
from triage.inbox.exporting import refuse_to_overwrite_input
from triage.inbox.importing import SAMPLES_PATH
from triage.inbox.service import Inbox
from triage.store import sources as stored
from triage.store.sources import Source as Source


def sources(inbox: Inbox) -> list[Source]:
    with inbox.database.reading() as connection:
        return stored.every(connection)


def remove_source(inbox: Inbox, source_id: int) -> int:
    """Remove a source with all that it taught, and count the messages that went. Its file is not touched."""
    with inbox.database.writing() as connection:
        source = next((source for source in stored.every(connection) if source.id == source_id), None)
        if source is None:
            raise TriageError(f"There is no source {source_id}.")
        removed = stored.remove(connection, source_id, with_rules=source.path == SAMPLES_PATH)
        library.forget(connection, removed)
    inbox.database.forget_deleted()
    return len(removed)


def back_up(inbox: Inbox, target: Path) -> None:
    refuse_to_overwrite_input(inbox, target)
    inbox.database.back_up(target)


def erase_everything(inbox: Inbox) -> None:
    with inbox.database.writing() as connection:
        stored.remove_everything(connection)
    inbox.database.forget_deleted()
    inbox.database.remove_migration_backups()
