"""CSV and TSV tables."""

from collections.abc import Iterator

from triage.formats.entries import Entry
from triage.formats.source import Source


def recognises(source: Source) -> bool:
    return False


def read(source: Source) -> Iterator[Entry]:
    raise source.unknown()
