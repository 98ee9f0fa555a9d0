"""What a file holds, for the user to see before importing it."""

import os
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from triage.actions import importing
from triage.engine.core import Engine
from triage.errors import Cancelled, TriageError
from triage.formats import AmbiguousTable, FolderInfo, Problem, RawMail, Reading, ReadOptions, Skipped, TableInfo
from triage.message import Label, clean_text
from triage.store import sources

_PREVIEWED_ENTRIES, _PREVIEWED_BYTES = 20_000, 10_000_000


class Preview(NamedTuple):
    """What a file holds, or what its start does."""

    path: Path
    formats: tuple[str, ...] = ()
    found: int = 0
    spam: int = 0
    ham: int = 0
    is_whole: bool = True
    has_junk_folder: bool = False
    table: TableInfo | None = None
    error: TriageError | None = None
    tags: Counter[str] | None = None
    folders: tuple[FolderInfo, ...] = ()


def earlier_options(engine: Engine, path: Path) -> ReadOptions | None:
    """Return how a path was read when it was last imported, or None if it never was."""
    stored_path = clean_text(os.path.abspath(path))  # noqa: PTH100  (a link keeps its own name)
    with engine.database.reading() as connection:
        is_known = sources.find(connection, stored_path) is not None
        known = [source for source in sources.every(connection) if source.path == stored_path] if is_known else []
    return next((request.columns or ReadOptions() for request in importing.refresh_requests(known)), None)


def folders_in(path: Path, options: ReadOptions | None) -> list[FolderInfo]:
    reading = Reading(path, options)
    deque(reading, maxlen=0)
    return reading.folders.found()


def preview(
    engine: Engine,
    path: Path,
    options: ReadOptions | None = None,
    *,
    whole: bool = False,
    is_wanted: Callable[[], bool] = lambda: True,
) -> Preview:
    """Count without parsing any mail. Unless `whole` is set, stop after the start of a long file."""
    reading, marks, tags = engine.read(path, options), Counter[Label | None](), Counter[str]()
    size, is_whole, problem = 0, True, None
    try:
        for count, entry in enumerate(reading):
            if isinstance(entry, Problem):
                problem = problem or TriageError(entry.text)
            elif not isinstance(entry, Skipped) and not entry.left_out:
                marks[entry.imported_label] += 1
                tags.update(entry.tags)
                size += len(entry.raw if isinstance(entry, RawMail) else entry.text)
            if not is_wanted() or engine.closing.is_set():
                raise Cancelled
            if not whole and marks and (count >= _PREVIEWED_ENTRIES or size > _PREVIEWED_BYTES):
                is_whole = False
                break
    except TriageError as error:
        table = error.table if isinstance(error, AmbiguousTable) else reading.table
        if isinstance(error, AmbiguousTable) and error.about == "columns":  # a best guess would look like a choice made
            table = error.table._replace(columns=error.table.columns._replace(text=None))
        return Preview(path, table=table, error=error)
    return Preview(
        path,
        tuple(reading.formats),
        marks.total(),
        marks[Label.SPAM],
        marks[Label.HAM],
        is_whole,
        reading.has_junk_folder,
        reading.table,
        None if marks else problem or TriageError(f"{path.name} holds no messages that you received."),
        tags,
        tuple(reading.folders.found()),
    )
