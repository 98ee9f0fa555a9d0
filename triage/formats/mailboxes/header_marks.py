"""The marks that mail programs and servers leave in a mail's headers.

A sender can write any header. So one that vouches for a mail, or hides it, counts only where its program puts it.
"""

import csv
import re
from collections.abc import Callable
from functools import lru_cache

from triage.formats import limits, marks
from triage.formats.mail import headers
from triage.formats.mail.mime import BLANK_LINE
from triage.formats.marks import DELETED, JUNK, UNMARKED, Marks
from triage.message import clean_text

# Thunderbird and Gmail write theirs above all others, where a sender's never are: each server adds its own on top.
_ON_TOP = re.compile(
    rb"(?i)(?:(?:x-(?:mozilla-[\w-]+|gm-\w+|gmail-labels|account-key|uidl?|keywords|status|imap\w*)|status):"
    rb".*\n(?:[ \t].*\n)*+)++"
)
# Dovecot, mutt and Pine write theirs below all others.
_AT_THE_END = ("status", "x-status", "x-keywords", "x-uid", "x-imap", "x-imapbase", "content-length", "lines")
_ANYWHERE = re.compile(rb"\n([Xx]-(?i:spam(?:-flag|-status)?|ms-exchange-organization-scl|unsent)):[ \t]*(.*)")
_SURE_SPAM_LEVELS = (b"5", b"6", b"7", b"8", b"9")  # the levels at which Exchange files a mail as junk


def _has_bit(hexadecimal: str, bit: int) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{1,8}", hexadecimal.strip()) and int(hexadecimal, 16) & bit)


def _of_keywords(value: str) -> Marks:
    return Marks(marks.of_keywords(value.replace(",", " ").split()).imported_label)


_RULES: dict[str, Callable[[str], Marks]] = {
    "x-mozilla-keys": _of_keywords,
    "x-keywords": _of_keywords,
    "x-mozilla-status": lambda value: DELETED if _has_bit(value, 0x0008) else UNMARKED,
    "x-mozilla-status2": lambda value: DELETED if _has_bit(value, 0x00200000) else UNMARKED,
    "x-status": lambda value: DELETED if re.fullmatch("[AFT ]*D[AFT ]*", value) else UNMARKED,
}


def read(raw: bytes, trust_the_end: bool = False) -> tuple[Marks, tuple[str, ...]]:
    """Return a mail's marks and its Gmail labels. For `trust_the_end`, see `appends_status`."""
    end = _end_of_headers(raw)
    found = _of_servers(raw, end)
    top = _ON_TOP.match(raw, 0, end)
    if not (top or trust_the_end):
        return found, ()
    believed = _last_fields(raw) if trust_the_end else {}
    if top:
        believed |= reversed(headers.fields(headers.unfolded(top[0])))
    for name in believed.keys() & _RULES.keys():
        found = found.joined(_RULES[name](believed[name]))
    return found, _gmail_labels(believed.get("x-gmail-labels", ""))


def appends_status(first_mails: list[bytes]) -> bool:
    """Say whether an mbox was written by a program that keeps its flags at the end of each mail's headers.

    Such a program does so for every mail, which no sender can imitate.
    """
    endings = [_last_fields(raw).keys() for raw in first_mails[:20] if BLANK_LINE.search(raw)]
    if endings and endings[0] & {"x-imap", "x-imapbase"}:
        return all(ending & {"x-imap", "x-imapbase", "x-uid", "status"} for ending in endings)
    return len(endings) > 1 and all(ending & {"x-uid", "status"} for ending in endings)


def _end_of_headers(raw: bytes) -> int:
    blank = BLANK_LINE.search(raw, 0, limits.HEADER_BYTES)
    return blank.start() + 1 if blank else limits.HEADER_BYTES


def _last_fields(raw: bytes) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in reversed(headers.fields(headers.unfolded(raw[: _end_of_headers(raw)]))):
        if name not in _AT_THE_END:
            break
        found.setdefault(name, value)
    return found


def _of_servers(raw: bytes, end: int) -> Marks:
    """A spam filter's header may stand anywhere, since a sender gains nothing by forging it. The topmost counts."""
    block = b"\n" + raw[:end]
    if not (found := _ANYWHERE.findall(block)):
        return UNMARKED
    values = {name.lower(): value.strip().lower() for name, value in reversed(found)}
    is_junk = values.pop(b"x-ms-exchange-organization-scl", b"") in _SURE_SPAM_LEVELS
    # A mail that has passed through a server is no draft, whatever its sender left in it.
    is_draft = values.pop(b"x-unsent", b"") == b"1" and b"\nreceived:" not in block.lower()
    is_junk = is_junk or any(value.startswith((b"yes", b"true")) for value in values.values())
    return (JUNK if is_junk else UNMARKED).joined(marks.DRAFT if is_draft else UNMARKED)


@lru_cache(maxsize=1024)
def _gmail_labels(value: str) -> tuple[str, ...]:
    row = " ".join(clean_text(headers.decoded(value[:10_000])).split())
    return tuple(filter(None, next(csv.reader([row], skipinitialspace=True))))
