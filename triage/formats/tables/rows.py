"""Splitting a table's text into rows and cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from triage.formats import limits

SEPARATORS = ",\t;|"
SAMPLE_ROWS = 300
_QUOTED_CELL = r'(?:(?<=[\t\r\n])|\A)"(?:[^"]|"")*+(?:"(?=[\t\r\n]|\Z)|(?<=\n)\Z)'


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows every separator


class Row(NamedTuple):
    line: int
    cells: list[str]
    unclosed: bool = False  # a quote opens in it and is never closed


def dialects(sample: str) -> Iterator[Dialect]:
    """Yield the ways in which a table that starts so may be written, the commonest first."""
    declared = re.match(r'"?sep=(.)"?[,;\t]*[\r\n]', sample)
    for separator in declared[1] if declared else SEPARATORS:
        if separator in sample or separator == "," or declared:
            dialect = Dialect(separator, separator != "\t" or _quotes_cells(sample))
            second_cells = [row.cells[1] for row in sample_rows(sample, dialect) if any(row.cells[1:])]
            spaced = [cell.startswith(" ") for cell in second_cells]
            yield dialect._replace(padded=len(spaced) > 1 and spaced[0] and sum(spaced) * 2 > len(spaced))


def _quotes_cells(sample: str) -> bool:
    """A spreadsheet quotes each cell that holds a quote. In plain tab-separated text a quote is only a quote."""
    if '"' not in sample:
        return not re.match(r"(?i)(ham|spam)\t", sample)
    cells = re.findall(_QUOTED_CELL, sample)
    swallows_a_row = any(re.search(r"(?i)[\r\n](ham|spam)\t", cell) for cell in cells)
    return not swallows_a_row and sum(cell.count('"') for cell in cells) == sample.count('"')


def sample_rows(sample: str, dialect: Dialect) -> list[Row]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", sample))
    return list(islice(rows(lines, dialect), SAMPLE_ROWS))


def usual_width(sample: list[Row]) -> tuple[int, float]:
    """Return the commonest number of cells, and the share of rows that have it."""
    widths = Counter(len(row.cells) for row in sample)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return width, widths[width] / (len(sample) or 1)


def rows(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    """Yield each row that is not empty. A stray quote spoils its own row, never the rows after it."""
    csv.field_size_limit(limits.MESSAGE_BYTES)
    unread, again = iter(lines), deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while len(taken) < limits.LINES_IN_A_CELL and (line := again.popleft() if again else next(unread, "")):
            taken.append(line)
            yield line

    def split(lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        quoting = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
        separator, padded = dialect.separator, dialect.padded
        return csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=padded, strict=strict)  # type: ignore[arg-type]

    number = 1
    while True:
        try:
            for cells in split(feed(), strict=True):
                if any(cells) and (len(cells) > 1 or not cells[0].isspace()):
                    yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # If its quotes pair up, the row is whole and merely has text after a closing quote.
            # Otherwise only its first line is taken, and the others are read again as rows of their own.
            whole = "".join(taken).count('"') % 2 == 0 and not any(
                dialect.separator + '"' in line for line in taken[1:]
            )
            kept = taken[: len(taken) if whole else 1]
            again.extendleft(reversed(taken[len(kept) :]))
            kept[-1] = kept[-1].rstrip("\r\n")
            for cells in split(kept, strict=False):
                yield Row(number, cells, unclosed=not whole)
            number += len(kept)
            taken.clear()
