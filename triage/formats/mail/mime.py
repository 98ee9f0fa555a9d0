"""Splitting a mail into its parts, forgiving what real mail gets wrong."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from triage.formats import limits
from triage.formats.charsets import to_text
from triage.formats.mail import headers

BLANK_LINE = re.compile(rb"\n\r?\n")
_HEADER_LINES = re.compile(rb"(?:[!-9;-~]++[ \t]*+:.*\n?(?:[ \t].*\n?)*+)*+")
_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_META_CHARSET = re.compile(rb"""(?i)<meta[^<>]{0,200}?charset\s*=\s*["']?([\w-]+)""")
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_OFTEN_WRAPPED = ("x-", "received", "dkim-", "references", "list-", "to", "cc")


class Part:
    """A mail, or one part of it. The body stays in the mail's bytes until it is asked for."""

    def __init__(self, source: bytes, start: int, end: int, default_type: str = "text/plain") -> None:
        self._source, self._end = source, end
        if source.startswith((b"\n", b"\r\n"), start, end):
            head_end, self._start = start, source.index(b"\n", start) + 1
        else:
            blank = BLANK_LINE.search(source, start, end)
            head_end, self._start = (blank.start() + 1, blank.end()) if blank else (end, end)
        lines = headers.unfolded(source[start : min(head_end, start + limits.HEADER_BYTES)])
        self.fields = headers.fields(lines)
        self.first = dict(reversed(self.fields))  # the topmost value of each name
        if len(self.fields) < lines.count("\n") and head_end > start:
            self._settle_stray_lines(lines, start, head_end)
        self.is_plain_ascii = lines.isascii() and "\x1b" not in lines and ("?" not in lines or "=?" not in lines)
        self.content_type, self.parameters, self.charset = _content_type(self.first.get("content-type"), default_type)
        self.encoding = self.first.get("content-transfer-encoding", "").lower()

    def _settle_stray_lines(self, lines: str, start: int, head_end: int) -> None:
        """A line that is no header was either wrapped without an indent, or starts a body with no blank line above."""
        source, rows = self._source, lines.split("\n")[1:]
        is_header = [bool(headers.FIELD.match("\n" + row)) for row in rows]
        is_among_headers = is_header.count(False) < len(self.fields) and "\n--" not in lines
        if is_among_headers and is_header[-1]:
            return
        if is_among_headers and source[self._start : min(self._end, self._start + 200)].strip():
            is_encoded = re.search(r"(?im)^content-(transfer-encoding:\s*base64|type:\s*multipart)", lines)
            is_continuation = rows[-1][:1].islower() or self.fields[-1][0].startswith(_OFTEN_WRAPPED)
            if is_encoded or (is_header[-2] and is_continuation):
                return
        self.fields = self.fields[: is_header.index(False)]
        self.first = dict(reversed(self.fields))
        self._start = found.end() if (found := _HEADER_LINES.match(source, start, head_end)) else start

    @property
    def is_attachment(self) -> bool:
        return self.first.get("content-disposition", "").lower().startswith("attachment")

    def file_name(self, charset: str) -> str:
        disposition = headers.parameters(self.first.get("content-disposition", ""))
        name = headers.file_name(self.parameters | disposition, charset)
        if not name and self.content_type == "message/rfc822" and self.is_attachment:  # named as mail programs do
            return f"{headers.decoded(self.enclosed().first.get('subject', '')[:500]).strip() or 'Attached mail'}.eml"
        return name

    def children(self) -> Iterator["Part"]:
        """Yield the parts of a multipart. The closing boundary may be missing."""
        if not (boundary := self.parameters.get("boundary", "").rstrip()):
            return
        source, end, delimiter = self._source, self._end, b"\n--" + boundary.encode("latin-1")
        default_type = "message/rfc822" if self.content_type == "multipart/digest" else "text/plain"
        start, place = None, max(self._start - 1, 0)
        while (found := source.find(delimiter, place, end)) >= 0:
            place = source.find(b"\n", found + 1, end)
            place = end if place < 0 else place
            rest = source[found + len(delimiter) : place].strip()
            if rest and not rest.startswith(b"--"):  # another boundary that begins like this one
                continue
            if start is not None:
                yield Part(source, start, max(start, found - source.startswith(b"\r", found - 1)), default_type)
            if rest:
                return
            start = place + 1
        if start is not None and start < end:
            yield Part(source, start, end, default_type)

    def enclosed(self) -> "Part":
        """Return the mail in a message/rfc822 part."""
        if "base64" in self.encoding or "quoted" in self.encoding:
            content = self.content()
            return Part(content, 0, len(content))
        return Part(self._source, self._start, self._end)

    def content(self) -> bytes:
        body, encoding = self._source[self._start : self._end], self.encoding
        if "quoted" in encoding:
            return binascii.a2b_qp(_PADDED_BREAK.sub(b"=", body))
        return _from_base64(body) if "base64" in encoding else body

    def text(self) -> str:
        content, charset = self.content(), self.charset
        if self.content_type == "text/html" and (not charset or "ascii" in charset.lower()) and not content.isascii():
            charset = meta[1].decode() if (meta := _META_CHARSET.search(content, 0, 8192)) else ""
        text = to_text(content, charset)
        if self.parameters.get("format", "").lower() == "flowed" and self.content_type == "text/plain":
            return _reflowed(text, self.parameters.get("delsp", "").lower() == "yes")
        return text


@lru_cache(maxsize=1024)
def _content_type(declared: str | None, default_type: str) -> tuple[str, dict[str, str], str]:
    """Return the type, its parameters, and the charset among them."""
    named, parameters = _TYPE.match(declared or ""), headers.parameters(declared or "")
    content_type = named[0].lower() if named else "application/octet-stream" if "name" in parameters else default_type
    return content_type, parameters, parameters.get("charset", "").partition(" ")[0].strip("'\"")


def _from_base64(body: bytes) -> bytes:
    """Decode all that can be. Mailing lists add a footer as plain text, and some programs pad every line."""
    has_prose = b" " in body or b"-" in body or b"_" in body
    prose = re.search(rb"(?m)^(?:[-_]{2}|\S{1,40}+ ++\S)", body) if has_prose else None
    encoded, footer = (body[: prose.start()], b"\n" + body[prose.start() :]) if prose else (body, b"")
    pieces = []
    for piece in filter(None, encoded.split(b"=", 100_000)):
        for attempt in (piece, piece.rstrip()[:-1]):  # a cut can leave one letter, which is less than a byte
            with suppress(binascii.Error):
                pieces.append(binascii.a2b_base64(attempt + b"=="))
                break
    return b"".join(pieces) + footer


def _reflowed(text: str, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676): a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces, open_depth = [], None
    for line in text.replace("\r\n", "\n").split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth or words == "-- ":
            pieces.append("\n" + line[: len(line) - len(words)] if depth else "\n")
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if delete_space and open_depth is not None else words)
    return "".join(pieces)
