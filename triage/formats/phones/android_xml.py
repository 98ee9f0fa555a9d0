"""The XML of the Android app "SMS Backup & Restore"."""

import re
from collections.abc import Iterator
from typing import TextIO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.phones import android

_PROLOGUE = r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+"
_ATTACHMENT = r"""(?i)(<part(?:\s++(?!data\b)[\w:-]++\s*=\s*(?:"[^"<]*+"|'[^'<]*+'))*+\s+data\s*=\s*["'])"""
_REFERENCE = r"&#(\d{1,8}|x[0-9a-fA-F]{1,6});"
_STRAY_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos|#\d{1,8}|#x[0-9a-fA-F]{1,6});)"
_FORBIDDEN = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def root_name(source: InputFile) -> str:
    root = re.match(_PROLOGUE + r"<(\w+)", source.head_text)
    return root[1].lower() if root else ""


def recognises(source: InputFile) -> bool:
    return root_name(source) == "smses"


def read(source: InputFile) -> Iterator[Entry]:
    from xml.parsers import expat

    source.record_format("Android SMS backup")
    collector, parser = _Collector(source.name), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
    with source.text_file() as file:
        try:
            for piece in _pieces(file, source.name):
                parser.Parse(_repaired(piece))
                yield from collector.take()
            parser.Parse("", True)
            yield from collector.take()
        except expat.ExpatError as error:
            yield from collector.take()
            yield Problem(
                f"{source.name} is cut short or damaged at line {error.lineno}, so nothing after its first "
                f"{collector.count:,} messages could be read. Copy the backup from the phone again."
            )


def _pieces(file: TextIO, name: str) -> Iterator[str]:
    """Yield the text in runs of whole tags, without the attachments, which can run to gigabytes."""
    pending = file.read(limits.MB)
    # The declaration and any entities go; their lines stay, so that line numbers hold.
    pending = re.sub(_PROLOGUE, lambda prologue: "\n" * prologue[0].count("\n"), pending, count=1)
    while True:
        chunk = file.read(max(limits.MB, len(pending)))
        pending = _without_attachments(pending + chunk)
        cut = max(pending.rfind("<"), 0) if chunk else len(pending)
        yield pending[:cut]
        pending = pending[cut:]
        if not chunk:
            return
        if len(pending) > limits.MESSAGE_BYTES:
            raise TriageError(f"{limits.too_large(f'A message in {name}')} So was the rest of the file.")


def _without_attachments(text: str) -> str:
    kept, start, attachment = [], 0, re.compile(_ATTACHMENT)
    while found := attachment.search(text, start):
        kept.append(text[start : found.end()])
        closing_quote = text.find(found[0][-1], found.end())
        start = closing_quote if closing_quote >= 0 else len(text)
    return "".join([*kept, text[start:]])


def _repaired(text: str) -> str:
    text = re.sub(f"(?:{_REFERENCE})+", _legal_references, re.sub(_STRAY_AMPERSAND, "&amp;", text))
    return re.sub(_FORBIDDEN, "\ufffd", text)


def _legal_references(run: re.Match[str]) -> str:
    """The app writes an emoji as the two halves that UTF-16 has for it, which XML forbids."""
    codes = (int(code[1:], 16) if code[0] == "x" else int(code) for code in re.findall(_REFERENCE, run[0]))
    halves = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    joined = halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return "".join(f"&#{ord(character)};" for character in re.sub(_FORBIDDEN, "\ufffd", joined))


class _Collector:
    """Gathers messages from the parser's events, without ever building a tree."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.count = 0
        self._found: list[Entry] = []
        self._elements: dict[str, list[android.Fields]] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        if tag in ("sms", "mms"):
            self._elements = {tag: [], "part": [], "addr": []}
        if tag in self._elements:
            self._elements[tag].append({name.lower(): value for name, value in attributes.items()})

    def end(self, tag: str) -> None:
        tag, elements = tag.lower(), self._elements
        if tag in ("sms", "mms") and tag in elements:
            self.count += 1
            where = f"message {self.count} of {self.name}"
            self._found.append(android.entry(elements[tag][0], elements["part"], elements["addr"], where))
            self._elements = {}

    def take(self) -> list[Entry]:
        found, self._found = self._found, []
        return found
