"""What a file holds, for the user to see before importing it."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from triage import formats
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.formats import AmbiguousTable, Problem, ReadOptions, Skipped, TableInfo
from triage.message import Label

_PREVIEWED_MESSAGES, _PREVIEWED_BYTES = 20_000, 10_000_000


class Preview(NamedTuple):
    """What the start of a file holds."""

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


def preview(engine: Engine, path: Path, columns: ReadOptions | None = None) -> Preview:
    reading, marks, is_whole, problem = engine.read(path, columns), Counter[Label | None](), True, None
    size, tags = 0, Counter[str]()
    try:
        for entry in reading:
            if isinstance(entry, Problem):
                problem = problem or TriageError(entry.text)
            elif not isinstance(entry, Skipped) and not (message := formats.decode(entry)).left_out:
                marks[message.imported_label] += 1
                tags.update(message.tags)
                size += len(message.raw or message.text)
            if marks.total() > _PREVIEWED_MESSAGES or size > _PREVIEWED_BYTES:
                is_whole = False
                break
    except TriageError as error:
        table = error.table if isinstance(error, AmbiguousTable) else reading.table
        if isinstance(error, AmbiguousTable) and error.about == "columns":  # a best guess would look like a choice made
            table = error.table._replace(columns=error.table.columns._replace(text=None))
        return Preview(path, table=table, error=error)
    error_if_empty = None if marks else problem or TriageError(f"{path.name} holds no messages that you received.")
    counts = marks.total(), marks[Label.SPAM], marks[Label.HAM]
    return Preview(
        path, tuple(reading.formats), *counts, is_whole, reading.has_junk_folder, reading.table, error_if_empty, tags
    )
