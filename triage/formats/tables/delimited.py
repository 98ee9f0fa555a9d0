"""CSV and TSV files: from spreadsheets, the UCI collection, iMazing, and our own export."""

from collections.abc import Iterator
from functools import partial
from typing import TextIO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.tables.columns import find_layout
from triage.formats.tables.rows import rows
from triage.formats.tables.table import Table

_SUFFIXES = (".csv", ".tsv", ".tab")


def recognises(source: InputFile) -> bool:
    if source.is_binary:
        return False
    is_picked = source.is_only_file and source.state.options.text is not None
    return is_picked or source.suffix in _SUFFIXES or find_layout(source.head_text[:8192]).is_surely_messages()


def read(source: InputFile) -> Iterator[Entry]:
    with source.text_file() as file:
        overlong: set[int] = set()
        layout = find_layout("".join(_take(_lines(file, overlong), limits.MB)))
        if not (source.is_only_file or layout.is_surely_messages()):
            raise source.unknown()  # such as the address book in a Takeout archive
        if layout.body:
            table = Table(source, source.name, layout, lambda: rows(_lines(file, overlong), layout.dialect))
            source.record_format("iMazing CSV" if "chat session" in layout.names else "table")
            yield from table.entries()
        elif not overlong:
            refusal = f"{source.name} has a header but no rows of messages. Export it again."
            raise TriageError(refusal) if source.is_only_file else source.unknown()
        yield from (Problem(limits.too_large(f"Line {number} of {source.name}")) for number in sorted(overlong))


def _lines(file: TextIO, overlong: set[int]) -> Iterator[str]:
    """Yield the file's lines from its start. One past the limit comes as an empty line, and its number is recorded."""
    file.seek(0)
    for number, line in enumerate(iter(partial(file.readline, limits.MESSAGE_BYTES), ""), 1):
        if len(line) < limits.MESSAGE_BYTES:
            yield line.removeprefix("\ufeff") if number == 1 else line
            continue
        overlong.add(number)
        while line and not line.endswith(("\n", "\r")):
            line = file.readline(limits.MB)
        yield "\n"


def _take(lines: Iterator[str], size: int) -> Iterator[str]:
    for line in lines:
        yield line[:size]
        if (size := size - len(line)) < 0:
            return
