"""Splitting an mbox of any variant: Gmail Takeout, Thunderbird, Apple Mail's export, mboxo, mboxrd and mboxcl."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import UTC, datetime

from triage.formats import limits
from triage.formats.dates import MONTHS
from triage.formats.entries import Entry, Problem, Skipped
from triage.formats.input_file import InputFile
from triage.formats.mailboxes import header_marks, maildir

_HEADER = rb"[A-Za-z][\w.+*$#&-]{0,100}+[ \t]?:"
_TWO_HEADERS = _HEADER + rb"[^\n]{0,8000}+\n(?:[ \t][^\n]{0,1000}+\n){0,50}+" + _HEADER
_DATED = rb"[^\n]{0,300}?[A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +\d\d?:\d\d[^\n]{0,20}\d{4}[^\n]{0,80}+\n"
_EXTRA = rb"(?:>From [^\n]{0,300}+\n)?"  # some exporters repeat the separator
# Not every writer escapes "From " in a body, so a separator must also look like one, or lead to headers.
_SEPARATOR = re.compile(
    rb"\nFrom (?:"
    + (rb"[^\n]{0,400}+\n" + _EXTRA + rb"(?=" + _TWO_HEADERS + rb")")
    + (rb"|(?:-? ?\r?\n|" + _DATED + rb")" + _EXTRA + rb"(?=" + _HEADER + rb")")
    + (rb"|(?:(?<=\n\nFrom )|(?<=\n\r\nFrom ))(?=\S+ +\w{3} \w{3} )" + _DATED)
    + rb")"
)
_LOOKAHEAD = 65_536  # enough to hold a separator line and the two headers that confirm it
_FIRST_SEPARATOR = re.compile(rb"\s*From (?!\s*:)(?:[^\n]*\n" + _EXTRA + rb"(?=" + _HEADER + rb")|" + _DATED + rb")")
_CONTENT_LENGTH = re.compile(rb"(?i)(?:[^\r\n][^\n]*+\n)*?content-length: *(\d{1,10})\s*?\n(?:[^\r\n][^\n]*+\n)*+\r?\n")
_ARRIVAL = re.compile(
    r" ([A-Z][a-z]{2}) +(\d\d?) +(\d\d:\d\d(?::\d\d)?) +(?:([+-]\d{4}) |[A-Z]{3,4} )?(\d{4})(?: ([+-]\d{4}))?"
)
_ESCAPE = re.compile(rb"\n>(?=>*From )")
_ESCAPE_HINT = re.compile(rb"F(?<=>F)rom ")  # led by its rarest letter, which makes the search quick


def recognises(source: InputFile) -> object:
    return _FIRST_SEPARATOR.match(source.head)


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Gmail Takeout" if b"\nX-Gmail-Labels:" in source.head else "mbox")
    folders, flags = source.state.folders, maildir.flags(source)
    path = source.path_parts[:-1] if maildir.holds(source) else source.path_parts
    appends_status = header_marks.appends_status(_SEPARATOR.split(b"\n" + source.head)[1:])
    for number, (separator, raw) in enumerate(_Splitter(source).mails(), 1):
        if raw is None:
            yield Problem(limits.too_large(f"Message {number} of {source.name}"))
        elif not raw or raw.isspace():
            yield Skipped("empty message", f"message {number} of {source.name}")
        else:
            said, labels = header_marks.read(raw, appends_status)
            yield folders.mail(raw, path, flags.joined(said), labels, _arrival(separator))


def _arrival(separator: bytes) -> datetime | None:
    """Read the time in a separator line. It is in UTC, unless it has a zone before or after its year."""
    if not (found := _ARRIVAL.search(separator.decode("latin-1"))):
        return None
    month, day, clock, zone, year, late_zone = found.groups()
    try:
        moment = datetime.fromisoformat(f"{year}-{MONTHS[month]}-{day:0>2}T{clock}{zone or late_zone or 'Z'}")
        return moment.astimezone(UTC) if moment.year > 1970 else None
    except (KeyError, ValueError, OverflowError):
        return None


class _Splitter:
    """Holds a sliding window of the file, which starts at the mail being read."""

    def __init__(self, source: InputFile) -> None:
        self.source = source
        self.window = bytearray()
        self.ended = False

    def mails(self) -> Iterator[tuple[bytes, bytes | None]]:
        """Yield each separator line with its mail's bytes, or with None for a mail that is too large."""
        window = self.window
        self._fill(_LOOKAHEAD)
        first = _FIRST_SEPARATOR.match(window, len(BOM_UTF8) if window.startswith(BOM_UTF8) else 0)
        following = first.end() if first else None
        while following is not None:
            separator = bytes(window[window.rfind(b"\n", 0, following - 1) + 1 : following])
            del window[: following - 1]  # keep the line end, since the patterns expect one before every line
            end, following, too_large = self._next_separator()
            is_escaped = True
            if not too_large and following is not None and (declared := self._declared_end(end)):
                (end, following), is_escaped = declared, False
            if too_large or end > limits.MESSAGE_BYTES:
                yield separator, None
            elif following is not None or not self.source.failure:
                yield separator, self._mail(end, is_escaped)

    def _fill(self, size: int) -> None:
        while len(self.window) < size and not self.ended:
            chunk = self.source.read(limits.MB)
            self.window += chunk
            self.ended = not chunk

    def _next_separator(self) -> tuple[int, int | None, bool]:
        """Return where this mail ends, where the next one starts, and whether some of this one had to be dropped."""
        window, start, too_large = self.window, 0, False
        while True:
            found = _SEPARATOR.search(window, start)
            settled = len(window) - _LOOKAHEAD
            if found and (self.ended or found.start() < settled):
                return found.start() + 1, found.end(), too_large
            if self.ended:
                return len(window), None, too_large
            start = max(0, settled)
            if start > limits.MESSAGE_BYTES or (too_large and start > 2):
                del window[: start - 2]
                start, too_large = 2, True
            self._fill(len(window) + _LOOKAHEAD)

    def _declared_end(self, end: int) -> tuple[int, int | None] | None:
        """Believe a Content-Length that reaches past `end` only if it lands on a separator or the end of the file."""
        window = self.window
        if window.find(b"ength:", 0, min(end, 8192)) < 0 or not (header := _CONTENT_LENGTH.match(window, 1, end)):
            return None
        declared = header.end() + int(header[1])
        if not end < declared <= limits.MESSAGE_BYTES:
            return None
        self._fill(declared + _LOOKAHEAD)
        found = _SEPARATOR.search(window, declared - 1, declared + _LOOKAHEAD)
        later_end = found.start() + 1 if found else len(window)
        if 0 <= later_end - declared <= 4 and not window[declared:later_end].strip():
            return later_end, found.end() if found else None
        return None

    def _mail(self, end: int, is_escaped: bool) -> bytes:
        window = self.window
        # The blank line before a separator belongs to the mbox.
        end -= 1 if window.endswith(b"\n\n", 0, end) else 2 if window.endswith(b"\n\r\n", 0, end) else 0
        if is_escaped and _ESCAPE_HINT.search(window, 0, end):
            return _ESCAPE.sub(b"\n", window[:end])[1:]
        return bytes(memoryview(window)[1:end])
