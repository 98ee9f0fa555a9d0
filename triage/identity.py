"""What makes a message itself, in whichever file or account it comes.

A mail is hashed from its raw bytes, so a better parser never imports it twice. Stored identities depend on every
detail here: a change needs a migration.
"""

import hashlib
import re
from codecs import BOM_UTF8
from datetime import datetime
from enum import Enum, auto

from triage.addresses import address_of, tail_of
from triage.message import Identity, Message, has_assumed_zone

_HEADERS = b"\nmessage-id:", b"\ndate:", b"\nfrom:", b"\nsubject:"
_HEADER_VALUE = re.compile(rb".*(?:\n[ \t].*)*")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ESCAPED_FROM = re.compile(rb"\n>++From ")
_WHITESPACE = b" \t\r\n"
_ZONE_STEP = 900  # seconds; time zones differ by whole quarter hours


class Repeats(Enum):
    """Where equal messages are different ones, because no precise date tells them apart."""

    NEVER = auto()
    IN_TABLE = auto()  # dated by the day or minute. Another file may be a second copy of the same backup.
    IN_SOURCE = auto()  # not dated at all


def identify(message: Message) -> tuple[Identity, Repeats]:
    if message.identity:
        return message.identity, Repeats.NEVER
    return _identify_text(message) if message.raw is None else _identify_mail(message.raw)


def numbered(identity: Identity, occurrence: int) -> Identity:
    """Return the identity of the first, second or later of several equal messages."""
    if occurrence == 1:
        return identity
    return Identity(*(_hash(b"%d %d" % (half, occurrence)) for half in identity))


def wall_clock(date: datetime) -> datetime:
    return date.replace(tzinfo=None, microsecond=0)


def _identify_mail(raw: bytes) -> tuple[Identity, Repeats]:
    """Leave out what changes when a mail is copied: line ends, an mbox's escapes, and other programs' headers."""
    raw = raw.removeprefix(BOM_UTF8).lstrip()
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    end = blank.start() if (blank := _BLANK_LINE.search(raw)) else len(raw)
    head, body = b"\n" + raw[:end], raw[end:]
    lowered = head.lower()
    message_id, date, sender, subject = [_header(head, lowered, name) for name in _HEADERS]
    body = _ESCAPED_FROM.sub(b"From ", body if blank else head)  # with no blank line, any line may be the text
    digest = _hash(message_id, date, sender, subject, body.translate(None, _WHITESPACE))
    identity = Identity(_hash(message_id) if message_id else digest, digest)
    return identity, Repeats.NEVER if message_id or date else Repeats.IN_SOURCE


def _header(head: bytes, lowered: bytes, name: bytes) -> bytes:
    start = lowered.find(name)
    value = _HEADER_VALUE.match(head, start + len(name)) if start >= 0 else None
    return value[0].translate(None, _WHITESPACE) if value else b""


def _identify_text(message: Message) -> tuple[Identity, Repeats]:
    """The key survives another spelling of the number and another time zone. The digest does not."""
    address, date = address_of(message.sender), message.date
    if date is None:
        phase, moment, repeats = "", "", Repeats.IN_SOURCE
    else:
        timestamp = int(date.timestamp())
        phase, moment = str(timestamp % _ZONE_STEP), str(wall_clock(date) if has_assumed_zone(date) else timestamp)
        is_coarse = message.table is not None and not (date.second or date.microsecond)
        repeats = Repeats.IN_TABLE if is_coarse else Repeats.NEVER
    shared = "\0".join((tail_of(address), phase, " ".join(message.text.split()))).encode()
    exact = "\0".join((message.kind, address, moment, message.subject or "")).encode()
    return Identity(_hash(shared), _hash(shared, exact)), repeats


def _hash(*parts: bytes) -> int:
    return int.from_bytes(hashlib.sha256(b"\0".join(parts)).digest()[:8], signed=True)
