"""A table's rows as messages, whether they come from a CSV file or a spreadsheet."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile
from typing import Literal

from triage.formats import marks
from triage.formats.dates import day_first_readings, parse_date
from triage.formats.entries import AmbiguousTable, Entry, Problem, ReadOptions, Skipped, TableInfo
from triage.formats.exporting import CSV_HEADER, CSV_IDENTITY, unguarded
from triage.formats.input_file import InputFile
from triage.formats.phones import android
from triage.formats.senders import name_and_address
from triage.formats.tables.columns import THUNDERBIRD_COLUMNS, Layout, is_blank, label_of, plain_word
from triage.formats.tables.rows import Row
from triage.message import Identity, Kind, Message, clean_text

_SHOWN_ROWS = 8
_LEFT_OUT = dict.fromkeys(("outgoing", "out", "sent", "outbox", "outbound"), "sent") | {"draft": "draft"}


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _is_total(row: Row) -> bool:
    first, others = row.cells[0], row.cells[1:]
    return first in ("Total", "TOTAL", "Sum") and bool(re.fullmatch(r"[\d.,\s]+", "".join(others)))


def _without_repeated_headers(text: str) -> str:
    """ImportExportTools starts each body with the subject, sender and date again, in the user's language."""
    head, *rest = re.split(r"\n[ \r]*\n", text.lstrip(), maxsplit=1)
    first_label, _, after = head.partition(":")
    repeats = len(first_label) < 30 and after.count(":") >= 2 and "@" in after
    return "".join(rest).strip() if repeats else text


class Table:
    def __init__(self, source: InputFile, name: str, layout: Layout, all_rows: Callable[[], Iterator[Row]]) -> None:
        self.source, self.name, self.layout, self._all_rows = source, name, layout, all_rows
        self.is_ours = tuple(layout.header[: len(CSV_HEADER)]) == CSV_HEADER
        has_identities = self.is_ours and CSV_IDENTITY in layout.header
        self.identity_column = layout.header.index(CSV_IDENTITY) if has_identities else None
        self.titles = tuple(
            clean_text("".join(layout.header[column : column + 1])).strip() or f"Column {column + 1}"
            for column in range(layout.width)
        )
        self.misread: dict[str, tuple[int, str, int]] = {}  # for each kind of fault: first line, its value, how many
        self._repeats_headers = layout.names[: len(THUNDERBIRD_COLUMNS)] == THUNDERBIRD_COLUMNS and not layout.header
        options = source.state.options
        self.columns = self._find_columns(options.day_first) if options.text is None else options
        for column in self.columns[:4]:
            if column is not None and not 0 <= column < layout.width:
                raise self._ambiguous(f"has no column {column + 1}: it has {layout.width}.", ReadOptions(), "columns")
        if self.columns.date is not None and self.columns.day_first is None:
            self.columns = self.columns._replace(day_first=self._find_day_first())
        source.state.table = self._info(self.columns)
        self.extras = {
            role: next((column for column in layout.named(role) if column not in self.columns[:4]), None)
            for role in ("name", "time", "subject", "direction", "deleted", "kind", "category")
        }

    def _info(self, columns: ReadOptions) -> TableInfo:
        width, shown = self.layout.width, self.layout.body[:_SHOWN_ROWS]
        cells = tuple(tuple(clean_text(_cell(row, column)[:500]) for column in range(width)) for row in shown)
        return TableInfo(self.titles, cells, columns)

    def _ambiguous(self, cause: str, columns: ReadOptions, about: Literal["columns", "dates"]) -> AmbiguousTable:
        self.source.state.table = self._info(columns)
        return AmbiguousTable(f"{self.name} {cause}", self.source.state.table, about)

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
                named = " or ".join(f"{self.titles[column]} ({_cell(first, column)[:40]!r})" for column in columns)
                raise self._ambiguous(
                    f"could have its {role} in {named}, going by line {first.line}.", found, "columns"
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
        return dropwhile(lambda row: row.line < start, self._all_rows())

    def entries(self) -> Iterator[Entry]:
        name, header, text_column = self.name, self.layout.header, self.columns.text or 0
        # An unquoted separator in the last column spills the text into columns that have no name.
        spills = not any(header[text_column + 1 :]) if header else text_column == self.layout.width - 1
        # Where a spreadsheet has made columns of the spill, as in Kaggle's file, it split at commas.
        dialect = self.layout.dialect
        separator = ("," if len(header) > text_column + 1 else dialect.separator) + " " * dialect.padded
        for row in self._rows():
            if row.unclosed:
                self._note("quote", row, '"')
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
        yield from self._problems()

    def _problems(self) -> Iterator[Problem]:
        for what, (line, value, count) in self.misread.items():
            if what == "quote":
                more = f" So do {count - 1:,} more." if count > 1 else ""
                cause = "opens a quote and never closes it, so its text may be cut short"
                yield Problem(f"Line {line} of {self.name} {cause}.{more}")
                continue
            expected = "neither spam nor ham" if what == "label" else "not a date that Triage can read"
            kept = "That message was" if count == 1 else f"{count:,} such messages were"
            text = f"The {what} {value[:40]!r} on line {line} of {self.name} is {expected}. {kept} kept with no {what}."
            remedy = " Make categories of such labels (--make-categories), or say what each means (--folder)."
            yield Problem(text + remedy, is_about_tags=True) if what == "label" else Problem(text)

    def _entry(self, row: Row, text: str) -> Entry:
        columns, names = self.columns, self.layout.names
        extra = {role: _cell(row, column) for role, column in self.extras.items() if column is not None}
        direction = plain_word(extra["direction"][:30]) if "direction" in extra else ""
        if direction == "notification" and "chat session" in names:
            return Skipped("group notice", f"line {row.line} of {self.name}")

        label, when = _cell(row, columns.label)[:200], _cell(row, columns.date)
        said, tags = self._label(row, label)
        date = None
        if when:
            if extra.get("time") and ":" not in when:
                date = parse_date(f"{when} {extra['time']}", bool(columns.day_first))
            if not (date := date or parse_date(when, bool(columns.day_first))):
                self._note("date", row, when)

        sender, subject = _cell(row, columns.sender), extra.get("subject", "")
        if self.is_ours:
            is_current = self.identity_column is not None
            overflow = row.cells[len(self.layout.header) :] if is_current else []
            sender, subject = unguarded(sender, is_current), unguarded(subject, is_current)
            text = "".join(unguarded(cell, is_current) for cell in (text, *overflow))
        elif sender or extra:
            address, known_as = ("" if is_blank(cell) else cell for cell in (sender, extra.get("name", "")))
            sender, subject = name_and_address(known_as, address) or "", "" if subject == "null" else subject.strip()
        if self._repeats_headers:
            text = _without_repeated_headers(text)
        kind = self._kind(extra, sender)
        left_out = said.left_out or (self._left_out(direction, extra) if extra else None)
        if (category := extra.get("category")) and not is_blank(category):
            tags = (clean_text(category[:200]).strip(),)
        texts = clean_text(text), clean_text(sender) or None, clean_text(subject) or None
        identity = Identity.parse(_cell(row, self.identity_column)) if self.is_ours else None
        return Message(kind, *texts, date, said.imported_label, left_out, tags=tags, table=self.name, identity=identity)

    def _label(self, row: Row, cell: str) -> tuple[marks.Marks, tuple[str, ...]]:
        """Return what a label cell marks, or else the tag that it gives."""
        if label := label_of(cell):
            return marks.Marks(label), ()
        if is_blank(cell):
            return marks.UNMARKED, ()
        value = clean_text(cell).strip()
        if (said := self.source.state.folders.row_label(value)) is not None:
            return said, (value,) if said == marks.UNMARKED else ()
        self._note("label", row, value)
        return marks.UNMARKED, (value,)

    def _kind(self, extra: dict[str, str], sender: str) -> Kind:
        if (stated := extra.get("kind", "").strip().lower()) in ("sms", "email"):
            return Kind(stated)
        names = self.layout.names
        has_mail_columns = "subject" in extra and "chat session" not in names and "address" not in names
        is_from_mail = "@" in sender or not sender or sender.rpartition("<")[2].lower().startswith("/o=")  # Exchange
        return Kind.EMAIL if "email text" in names or (has_mail_columns and is_from_mail) else Kind.SMS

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
