"""The formats that can be read. A new one is a module with a test and a reader, and a line in FORMATS."""

from collections.abc import Callable, Generator, Iterator

from triage.errors import TriageError
from triage.formats import mbox, table
from triage.formats.entries import Entry, UnknownFormat
from triage.formats.source import Source

Test = Callable[[Source], object]
Reader = Callable[[Source], Iterator[Entry | Source]]  # an archive yields the files in it

# The first whose test passes reads the file.
FORMATS: list[tuple[Test, Reader]] = [
    (mbox.recognises, mbox.read),
    (table.recognises, table.read),
]


def open_reader(source: Source) -> Generator[Entry | Source, None, None]:
    if not source.head.strip():
        refusal = TriageError if source.alone else UnknownFormat
        raise refusal(f"{source.name} is empty. If it should hold messages, export it again.")
    for recognises, read in FORMATS:
        if recognises(source):
            yield from read(source)
            return
    raise source.unknown()
