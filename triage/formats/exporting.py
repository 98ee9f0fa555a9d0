"""Writing sorted messages out, whole or not at all."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

from triage.errors import TriageError
from triage.files import replacing
from triage.message import Label, Message, Verdict

CSV_HEADER = ("kind", "sender", "date", "subject", "text", "label", "verdict")
CSV_IDENTITY = "triage id"  # a further column, by which an import knows a mail again
_GUARD = "'"  # put before whatever a spreadsheet would take for a formula or a number
_NEEDS_GUARD = re.compile(r"[\s'=+@＝＋－＠-]|[\d(.][\d\s().,/:eE%+-]*\Z")
# Where the separator is a semicolon or a tab, a spreadsheet starts a new cell there whatever the quotes say.
_INNER_CELL, _FORMULA = r"(?<=[;\t])", r"""(?='*+[ "]*+[=+@-])"""
_INNER_LINE, _CALL = r"(?<=\n)", r"(?='*+[=+@-]{1,2}\w++[(|])"
_MAY_SPLIT = re.compile(r"""[;\t\n]['" ]*+[=+@-]""")
_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units; an emoji takes two, and so does a guarded character


class ExportRow(NamedTuple):
    message: Message
    label: Label | None
    verdict: Verdict
    record: dict[str, object]


class Exported(NamedTuple):
    written: int
    left_out: int  # those that the format cannot hold


def export(path: Path, rows: Iterable[ExportRow]) -> Exported:
    """Write the rows in the format that the path's suffix names."""
    if (writer := _WRITERS.get(path.suffix.lower())) is None:
        raise TriageError(f"Cannot tell which format {path.name} should have. End its name in {', '.join(_WRITERS)}.")
    start, encode = writer
    return _write(path, start, map(encode, rows))


def export_senders(path: Path, addresses: Iterable[str]) -> Exported:
    """Write one address a line."""
    return _write(path, b"", map(_sender_line, addresses))


def _write(path: Path, start: bytes, items: Iterable[bytes | None]) -> Exported:
    written = left_out = 0
    with replacing(path) as draft, draft.open("wb") as out:
        out.write(start)
        for item in items:
            if item is None:
                left_out += 1
            else:
                out.write(item)
                written += 1
    return Exported(written, left_out)


def _mbox_entry(row: ExportRow) -> bytes | None:
    raw, sender, date = row.message.raw, row.message.sender or "", row.message.date
    if raw is None:
        return None
    address = re.fullmatch(r"(?:.*<)?([\w.+=-]{1,64}@[\w.-]{1,190})>?", sender[-300:], re.ASCII)
    moment = date.astimezone(UTC).ctime() if date and 1970 <= date.year < 9999 else "Thu Jan  1 00:00:00 1970"
    separator = f"From {address[1] if address else 'MAILER-DAEMON'} {moment}\n".encode()
    raw = re.sub(rb"\A>?From (?!\s*:).*\n", b"", raw)  # an old separator would end the headers before they begin
    escaped = re.sub(rb"(?m)^>*From ", rb">\g<0>", raw) if b"From " in raw else raw
    return separator + escaped + (b"\n" if raw.endswith(b"\n") else b"\n\n")


def _csv_line(cells: Iterable[str]) -> bytes:
    """Quote as the csv module does, and also where another program may see a separator."""
    quoted = ('"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', cell) else cell for cell in cells)
    return (",".join(quoted) + "\r\n").encode()


def _guarded(text: str) -> str:
    text = re.sub(f"{_INNER_CELL}{_FORMULA}|{_INNER_LINE}{_CALL}", _GUARD, text) if _MAY_SPLIT.search(text) else text
    return _GUARD + text if _NEEDS_GUARD.match(text) else text


def unguarded(cell: str, has_inner_guards: bool) -> str:
    """Return the text of a cell that we exported. Files without the identity column have no guards inside a cell."""
    cell = cell.removeprefix(_GUARD)
    return re.sub(f"{_INNER_CELL}'{_FORMULA}|{_INNER_LINE}'{_CALL}", "", cell) if has_inner_guards else cell


def _csv_entry(row: ExportRow) -> bytes:
    """A text too long for one cell goes on in further cells at the end of its row."""
    message, size = row.message, _CELL_CHARACTERS
    sender, subject = (_guarded((field or "")[:size]) for field in (message.sender, message.subject))
    text, *overflow = (_guarded(message.text[at : at + size]) for at in range(0, len(message.text) or 1, size))
    date = message.date.isoformat() if message.date else ""
    cells = [message.kind, sender, date, subject, text, row.label or "", row.verdict, str(message.identity or "")]
    return _csv_line(cells + overflow)


def _json_entry(row: ExportRow) -> bytes:
    import orjson

    return orjson.dumps(row.record, option=orjson.OPT_APPEND_NEWLINE)


def _sender_line(address: str) -> bytes | None:
    """A block list has no way to quote, so an address that could pass for a formula or a second line is left out."""
    is_number = re.fullmatch(r"\+?[\d ().-]*\d", address)
    is_plain = address.isprintable() and re.fullmatch(r"\w[^,;]*", address)
    return f"{address}\n".encode() if is_number or is_plain else None


_WRITERS: dict[str, tuple[bytes, Callable[[ExportRow], bytes | None]]] = {
    ".mbox": (b"", _mbox_entry),
    ".csv": ("\ufeff".encode() + _csv_line([*CSV_HEADER, CSV_IDENTITY]), _csv_entry),
    ".jsonl": (b"", _json_entry),
}
