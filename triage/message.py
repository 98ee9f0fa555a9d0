"""The values that every layer passes around."""

import re
from datetime import datetime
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


class Message(NamedTuple):
    """One SMS or mail. Its text, sender and subject have been through `tidy`."""

    kind: Kind
    text: str
    sender: str | None = None  # "Name <address>", or whichever of the two is known
    subject: str | None = None
    date: datetime | None = None  # always with a time zone
    imported_label: Label | None = None  # what its file says that it is
    left_out: str | None = None  # why an import passes over it: "sent", "draft" or "deleted"
    # The rest is for mail alone.
    raw: bytes | None = None
    message_id: str = ""
    headers: tuple[tuple[str, str], ...] = ()  # lower-case name, decoded value
    html: str = ""
    part_types: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()


_UNSHOWABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Return text that SQLite can store, and whose offsets Qt keeps."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSHOWABLE.sub("\ufffd", text.replace("\ufeff", ""))


def address_of(sender: str | None) -> str:
    """Return the part of a sender that identifies it, spelled the same way every time."""
    address = (sender or "").rpartition("<")[2].partition(">")[0].strip().casefold()
    return re.sub(r"[\s().-]", "", address) if re.fullmatch(r"\+?[\d\s().-]+", address) else address
