"""Splitting an mbox of any variant: Gmail Takeout, Thunderbird, Apple Mail's export, mboxo, mboxrd and mboxcl."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from triage.formats import limits, marks
from triage.formats.entries import Entry, Problem, RawMail, Skipped
from triage.formats.input_file import InputFile
from triage.formats.mail import repair
from triage.formats.mailboxes import maildir
from triage.message import Label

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
_LOOKAHEAD = 65_536  # more than a separator and the headers that vouch for it can span
_FIRST_SEPARATOR = re.compile(rb"\s*From (?!\s*:)(?:[^\n]*\n" + _EXTRA + rb"(?=" + _HEADER + rb")|" + _DATED + rb")")
_CONTENT_LENGTH = re.compile(rb"(?i)(?:[^\r\n][^\n]*+\n)*?content-length: *(\d{1,10})\s*?\n(?:[^\r\n][^\n]*+\n)*+\r?\n")
_ESCAPE = re.compile(rb"\n>(?=>*From )")


def recognises(source: InputFile) -> object:
    return _FIRST_SEPARATOR.match(source.head)


def read(source: InputFile) -> Iterator[Entry]:
    is_takeout = b"\nX-Gmail-Labels:" in source.head
    source.record_format("Gmail Takeout" if is_takeout else "mbox")
    source.findings.note_folders(source.path_parts)
    imported_label, left_out = marks.of_folders(source.path_parts).joined(maildir.flags(source))
    for number, raw in enumerate(_Splitter(source).mails(), 1):
        if raw is None:
            yield Problem(limits.too_large(f"Message {number} of {source.name}"))
        elif not raw or raw.isspace():
            yield Skipped("empty message", f"message {number} of {source.name}")
        else:
            if is_takeout and not source.findings.has_junk_folder:
                source.findings.has_junk_folder = _has_spam_label(raw)
            yield RawMail(raw, imported_label, left_out)


def _has_spam_label(raw: bytes) -> bool:
    header = re.search(rb"X-Gmail-Labels:.*(?:\n[ \t].*)*", raw[:_LOOKAHEAD])
    labels = repair.headers_alone(header[0]).headers.get("X-Gmail-Labels", []) if header else []
    return marks.of_headers({"x-gmail-labels": "".join(labels)}).imported_label is Label.SPAM


class _Splitter:
    """A window on the file that starts at the mail being read."""

    def __init__(self, source: InputFile) -> None:
        self.source = source
        self.window = bytearray()
        self.ended = False

    def mails(self) -> Iterator[bytes | None]:
        """Yield each mail's bytes, or None for one that is too large."""
        window = self.window
        self._fill(_LOOKAHEAD)
        first = _FIRST_SEPARATOR.match(window, len(BOM_UTF8) if window.startswith(BOM_UTF8) else 0)
        following = first.end() if first else None
        while following is not None:
            del window[: following - 1]  # the line end stays, so that every line of the mail follows one
            end, following, too_large = self._next_separator()
            is_escaped = True
            if not too_large and following is not None and (declared := self._declared_end(end)):
                (end, following), is_escaped = declared, False
            if too_large or end > limits.MESSAGE_BYTES:
                yield None
            elif following is not None or not self.source.failure:
                yield self._mail(end, is_escaped)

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
        raw = bytes(memoryview(window)[1:end])
        return _ESCAPE.sub(b"\n", b"\n" + raw)[1:] if is_escaped and b">From " in raw else raw
