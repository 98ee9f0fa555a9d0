"""CSV and TSV tables of messages: spreadsheets, the UCI collection, iMazing, and our own export."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal, TextIO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.dates import day_first_readings, parse_date
from triage.formats.entries import AmbiguousTable, Entry, Problem, ReadOptions, Skipped, TableInfo
from triage.formats.exporting import CSV_GUARD, CSV_HEADER, CSV_IDENTITY
from triage.formats.input_file import InputFile
from triage.formats.phones import android
from triage.formats.senders import name_and_address
from triage.formats.tables.columns import Layout, find_layout, is_blank, label_of, plain_word
from triage.formats.tables.rows import Row, rows
from triage.message import Identity, Kind, Message, clean_text

_SUFFIXES = (".csv", ".tsv", ".tab")
_SHOWN_ROWS = 8
_LEFT_OUT = dict.fromkeys(("outgoing", "out", "sent", "outbox", "outbound"), "sent") | {"draft": "draft"}


def recognises(source: InputFile) -> bool:
    if source.is_binary:
        return False
    is_picked = source.alone and source.findings.picks.text is not None
    return is_picked or source.suffix in _SUFFIXES or find_layout(source.opening[:8192]).is_surely_messages()


def read(source: InputFile) -> Iterator[Entry]:
    with source.text_file() as file:
        layout = find_layout("".join(_take(_lines(file, source), limits.MB)))
        if not (source.alone or layout.is_surely_messages()):
            raise source.unknown()  # such as the address book in a Takeout archive
        if not layout.body:
            refusal = f"{source.name} has a header but no rows of messages. Export it again."
            raise TriageError(refusal) if source.alone else source.unknown()
        table = _Table(source, file, layout)
        source.record_format("iMazing CSV" if "chat session" in layout.names else "table")
        yield from table.entries()


def _lines(file: TextIO, source: InputFile) -> Iterator[str]:
    file.seek(0)
    line = file.readline(limits.MESSAGE_BYTES).removeprefix("\ufeff")
    while line:
        if len(line) >= limits.MESSAGE_BYTES - 1:
            raise TriageError(f"{limits.too_large(f'A line of {source.name}')} So was the rest of the file.")
        yield line
        line = file.readline(limits.MESSAGE_BYTES)


def _take(lines: Iterator[str], size: int) -> Iterator[str]:
    for line in lines:
        yield line[:size]
        if (size := size - len(line)) < 0:
            return


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _is_total(row: Row) -> bool:
    first, others = row.cells[0], row.cells[1:]
    return first in ("Total", "TOTAL", "Sum") and bool(re.fullmatch(r"[\d.,\s]+", "".join(others)))


class _Table:
    def __init__(self, source: InputFile, file: TextIO, layout: Layout) -> None:
        self.source, self.file, self.layout = source, file, layout
        self.is_ours = tuple(layout.header[: len(CSV_HEADER)]) == CSV_HEADER
        has_identities = self.is_ours and CSV_IDENTITY in layout.header
        self.identity_column = layout.header.index(CSV_IDENTITY) if has_identities else None
        self.titles = tuple(
            clean_text("".join(layout.header[column : column + 1])).strip() or f"Column {column + 1}"
            for column in range(layout.width)
        )
        self.misread: dict[str, tuple[int, str, int]] = {}  # for labels and dates: first line, its value, how many
        picks = source.findings.picks
        self.columns = self._find_columns(picks.day_first) if picks.text is None else picks
        for column in self.columns[:4]:
            if column is not None and not 0 <= column < layout.width:
                raise self._ambiguous(f"has no column {column + 1}: it has {layout.width}.", ReadOptions(), "columns")
        if self.columns.date is not None and self.columns.day_first is None:
            self.columns = self.columns._replace(day_first=self._find_day_first())
        source.findings.table = self._info(self.columns)
        self.extras = {
            role: next((column for column in layout.named(role) if column not in self.columns[:4]), None)
            for role in ("name", "time", "subject", "direction", "deleted", "kind")
        }

    def _info(self, columns: ReadOptions) -> TableInfo:
        width, shown = self.layout.width, self.layout.body[:_SHOWN_ROWS]
        cells = tuple(tuple(clean_text(_cell(row, column)[:500]) for column in range(width)) for row in shown)
        return TableInfo(self.titles, cells, columns)

    def _ambiguous(self, cause: str, columns: ReadOptions, about: Literal["columns", "dates"]) -> AmbiguousTable:
        self.source.findings.table = self._info(columns)
        return AmbiguousTable(f"{self.source.name} {cause}", self.source.findings.table, about)

    def _find_columns(self, day_first: bool | None) -> ReadOptions:
        layout = self.layout
        if self.is_ours:
            place = CSV_HEADER.index
            return ReadOptions(place("text"), place("label"), place("sender"), place("date"), day_first)
        labels = layout.label_candidates()
        taken: set[int | None] = {*labels, *layout.named("text"), *layout.named("subject")}
        date = layout.date_column(taken) if layout.width > 1 else None
        sender = layout.sender_column(taken | {date}) if layout.width > 1 else None
        texts = layout.text_candidates({*labels, date, sender})
        found = ReadOptions(texts[0] if texts else None, labels[0] if labels else None, sender, date, day_first)
        first = layout.body[0]
        if not texts:
            raise self._ambiguous(
                f"has no column that looks like message text (see line {first.line}).", found, "columns"
            )
        for role, columns in (("message text", texts), ("labels", labels)):
            if len(columns) > 1:
                options = " or ".join(f"{self.titles[column]} ({_cell(first, column)[:40]!r})" for column in columns)
                raise self._ambiguous(
                    f"could have its {role} in {options}, going by line {first.line}.", found, "columns"
                )
        for row in layout.body if self._has_other_numbers(found.label) else ():
            if (value := _cell(row, found.label)).strip() and not label_of(value):
                cause = f"has the label {value[:40]!r} on line {row.line}, so it is unclear which number means spam."
                raise self._ambiguous(f"{cause} Use spam and ham, or 1 and 0.", found._replace(label=None), "columns")
        return found

    def _has_other_numbers(self, column: int | None) -> bool:
        values = [] if column is None else self.layout.values(column)
        numbers = [value for value in values if re.fullmatch(r"\s*-?\d+\s*", value)]
        return len(numbers) * 2 > len(values) and not all(map(label_of, numbers))

    def _find_day_first(self) -> bool | None:
        """Settle the order of day and month from the whole file. None means that it makes no difference."""
        examples: dict[tuple[bool, ...], str] = {}
        for row in self._rows():
            value = _cell(row, self.columns.date).strip()
            if (readings := day_first_readings(value)) and readings not in examples:
                examples[readings] = f"{value[:40]!r} on line {row.line}"
        proven = [order for order in (True, False) if (order,) in examples]
        if len(proven) == 1 or (True, False) not in examples:
            return proven[0] if proven else None
        cause = "its other dates come in both orders" if proven else "no other date settles it"
        cause = f"has the date {examples[True, False]}, which could have the day or the month first, and {cause}."
        raise self._ambiguous(cause, self.columns, "dates")

    def _rows(self) -> Iterator[Row]:
        start = self.layout.body[0].line
        return dropwhile(lambda row: row.line < start, rows(_lines(self.file, self.source), self.layout.dialect))

    def entries(self) -> Iterator[Entry]:
        name, header, text_column = self.source.name, self.layout.header, self.columns.text or 0
        # An unquoted separator in the last column spills the text into columns that have no name.
        spills = not any(header[text_column + 1 :]) if header else text_column == self.layout.width - 1
        # Where a spreadsheet has made columns of the spill, as in Kaggle's file, it split at commas.
        dialect = self.layout.dialect
        separator = ("," if len(header) > text_column + 1 else dialect.separator) + " " * dialect.padded
        for row in self._rows():
            if row.unclosed:
                yield Problem(
                    f"Line {row.line} of {name} opens a quote and never closes it, so its text may be cut short."
                )
            text = _cell(row, text_column)
            if spills and len(row.cells) > text_column + 1:
                last = max((column for column, cell in enumerate(row.cells) if cell.strip()), default=0)
                text = separator.join(row.cells[text_column : max(last, text_column) + 1])
            if row.cells == header or _is_total(row):
                yield Skipped("heading or total", f"line {row.line} of {name}")
            elif text or (self.is_ours and row.cells[0]):
                yield self._entry(row, text)
            elif any(map(str.strip, row.cells)):
                yield Skipped("row with no text", f"line {row.line} of {name}")
        for what, (line, value, count) in self.misread.items():
            expected = "neither spam nor ham" if what == "label" else "not a date that Triage can read"
            kept = "That message was" if count == 1 else f"{count:,} such messages were"
            yield Problem(
                f"The {what} {value[:40]!r} on line {line} of {name} is {expected}. {kept} kept with no {what}.",
                is_about_tags=what == "label",
            )

    def _entry(self, row: Row, text: str) -> Entry:
        columns, names = self.columns, self.layout.names
        extra = {role: _cell(row, column) for role, column in self.extras.items() if column is not None}
        direction = plain_word(extra["direction"][:30]) if "direction" in extra else ""
        if direction == "notification" and "chat session" in names:
            return Skipped("group notice", f"line {row.line} of {self.source.name}")

        label, when = _cell(row, columns.label)[:200], _cell(row, columns.date)
        imported_label = label_of(label)
        if label and not imported_label:
            self._note("label", row, label)
        date = None
        if when:
            if extra.get("time") and ":" not in when:
                date = parse_date(f"{when} {extra['time']}", bool(columns.day_first))
            if not (date := date or parse_date(when, bool(columns.day_first))):
                self._note("date", row, when)

        sender, subject = _cell(row, columns.sender), extra.get("subject", "")
        if self.is_ours:
            sender, subject, text = (cell.removeprefix(CSV_GUARD) for cell in (sender, subject, text))
        elif sender or extra:
            address, known_as = ("" if is_blank(cell) else cell for cell in (sender, extra.get("name", "")))
            sender, subject = name_and_address(known_as, address) or "", "" if subject == "null" else subject.strip()
        kind = self._kind(extra, sender)
        left_out = self._left_out(direction, extra) if extra else None
        texts = clean_text(text), clean_text(sender) or None, clean_text(subject) or None
        identity = Identity.parse(_cell(row, self.identity_column)) if self.is_ours else None
        tags = () if imported_label or is_blank(label) else (clean_text(label).strip(),)
        name = self.source.name
        return Message(kind, *texts, date, imported_label, left_out, tags=tags, table=name, identity=identity)

    def _kind(self, extra: dict[str, str], sender: str) -> Kind:
        if (stated := extra.get("kind", "").strip().lower()) in ("sms", "email"):
            return Kind(stated)
        names = self.layout.names
        has_mail_columns = "subject" in extra and "chat session" not in names and "address" not in names
        return Kind.EMAIL if "email text" in names or (has_mail_columns and ("@" in sender or not sender)) else Kind.SMS

    def _left_out(self, direction: str, extra: dict[str, str]) -> str | None:
        names = self.layout.names
        if not is_blank(extra.get("deleted", "")):
            return "deleted"
        if "address" in names and "body" in names and direction in android.LEFT_OUT_BY_BOX:
            return android.LEFT_OUT_BY_BOX[direction]
        return "sent" if "is from me" in names and direction in ("1", "true") else _LEFT_OUT.get(direction)

    def _note(self, what: str, row: Row, value: str) -> None:
        if not is_blank(value):
            line, first, count = self.misread.get(what, (row.line, value, 0))
            self.misread[what] = line, first, count + 1
