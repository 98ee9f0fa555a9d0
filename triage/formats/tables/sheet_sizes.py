"""Measuring a workbook before it is loaded.

The library holds each sheet as a full rectangle, so one stray cell far away could take all memory.
"""

import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from triage.errors import TriageError
from triage.formats import limits

if TYPE_CHECKING:
    from zipfile import ZipFile


def refuse_oversized(name: str, archive: "ZipFile") -> None:
    members = archive.infolist()
    if sum(info.file_size for info in members) > limits.unpacked_bytes(sum(info.compress_size for info in members)):
        raise TriageError(f"{name} was left out: {limits.EXPANDS_TOO_FAR}.")
    for info in members:
        if info.filename == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", info.filename):
            with archive.open(info) as xml:
                rows, columns = _open_document_size(xml) if info.filename == "content.xml" else _excel_size(xml)
            if rows * columns > limits.SHEET_CELLS:
                raise TriageError(
                    f"{name} has a sheet of {rows:,} rows by {columns:,} columns, past the limit of "
                    f"{limits.SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
                )


def _runs_of_tags(xml: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := xml.read(limits.MB):
        whole, _, rest = (rest[-1000:] + chunk).rpartition(b">")
        yield whole + b">"


def _excel_size(xml: IO[bytes]) -> tuple[int, int]:
    rows = columns = 0
    for chunk in _runs_of_tags(xml):
        if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*+>', chunk):  # the empty ones end in "/>"
            letters, numbers = zip(*cells, strict=True)
            rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, set(letters)))
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _open_document_size(xml: IO[bytes]) -> tuple[int, int]:
    """Cells have no address here, only a count of how often each cell and row is repeated."""
    rows = columns = row = column = 0
    for chunk in _runs_of_tags(xml):
        for kind, attributes in re.findall(rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^<>]*+)", chunk):
            repeated = re.search(rb'-repeated="(\d{1,9})', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if kind != b"-cell":
                row, column = row + count if kind else 0, 0
                continue
            column += count
            if b"value" in attributes:
                rows, columns = max(rows, row), max(columns, column)
    return rows, columns
