"""The values that every layer passes around."""

import re
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from typing import NamedTuple

# Scripts written without spaces, where each character counts as a word: Thai, Lao, Burmese, Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"


class Kind(StrEnum):
    SMS = "sms"
    EMAIL = "email"


class Label(StrEnum):
    SPAM = "spam"
    HAM = "ham"


class Verdict(StrEnum):
    SPAM = "spam"
    UNSURE = "unsure"
    HAM = "ham"


class Identity(NamedTuple):
    """Two signed 64-bit hashes by which a message is known again. `engine/identity.py` computes them."""

    key: int  # shared by all messages that may be the same one
    digest: int  # tells those apart

    def __str__(self) -> str:
        return f"id{self.key % 2**64:016x}{self.digest % 2**64:016x}"

    @classmethod
    def parse(cls, text: str) -> "Identity | None":
        found = re.fullmatch("id([0-9a-f]{16})([0-9a-f]{16})", text.strip().lower())
        return cls(*(int.from_bytes(bytes.fromhex(half), signed=True) for half in found.groups())) if found else None


class Message(NamedTuple):
    """One SMS or mail. Its text, sender and subject have been through `clean_text`."""

    kind: Kind
    text: str
    sender: str | None = None  # "Name <address>", or whichever of the two is known
    subject: str | None = None
    date: datetime | None = None  # always with a time zone
    imported_label: Label | None = None  # what its file says that it is
    left_out: str | None = None  # why an import passes over it: "sent", "draft" or "deleted"
    # For mail alone.
    raw: bytes | None = None
    message_id: str = ""
    headers: tuple[tuple[str, str], ...] = ()  # lower-case name and decoded value, in the file's order
    html: str = ""
    part_types: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    folder: str | None = None  # where it lies in its mailbox, such as "Archive/2024"
    hidden_text: str = ""  # what its HTML holds but a reader would not see; no part of `text`
    images: int = 0  # the pictures that a reader would see, so not tracking pixels
    link_hosts: tuple[str, ...] = ()  # where its visible links lead, each host once and in ASCII
    misleading_links: tuple[tuple[str, str], ...] = ()  # the host that a link's text shows, and the one it leads to
    # Where it was read from.
    tags: tuple[str, ...] = ()  # the user's own folder or Gmail labels, or a table's label other than spam and ham
    table: str | None = None  # the name of the table of which it is a row
    identity: Identity | None = None  # known once it is stored, and to our own CSV


ASSUMED_ZONE = "assumed"
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Return text that SQLite can store, and whose offsets Qt keeps."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and "\x00" not in text:
        return text
    text = text.replace("\ufeff", "").replace("\x00", "\ufffd")
    try:
        text.encode()  # finds a lone surrogate several times faster than a search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def in_assumed_zone(wall_clock: datetime) -> datetime:
    """Put a time that was written without a zone into this computer's, and record that this is a guess."""
    return wall_clock.replace(tzinfo=timezone(wall_clock.astimezone().utcoffset() or timedelta(), ASSUMED_ZONE))


def has_assumed_zone(date: datetime) -> bool:
    return date.tzname() == ASSUMED_ZONE
