"""IMAP's sets of UIDs, and its replies to FETCH."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

_START = re.compile(rb"\d+ \(")
_UID, _SIZE = re.compile(rb"(?i)\bUID (\d+)"), re.compile(rb"(?i)RFC822\.SIZE (\d+)")
_DATE = re.compile(rb'(?i)INTERNALDATE " ?(\d\d?)-(\w{3})-(\d{4}) ([\d:]{8}) ([-+]\d{4})"')
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Fetched(NamedTuple):
    """What the server gave of one mail. What was not asked for is zero or None."""

    uid: int
    size: int  # only an estimate on Exchange
    received: int  # INTERNALDATE, in seconds since 1970; a move keeps it
    data: bytes | None


def uid_set(uids: Iterable[int]) -> str:
    """Spell UIDs briefly: 1:3,7."""
    runs = ([uid for _, uid in run] for _, run in groupby(enumerate(sorted(uids)), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def parse_uid_set(text: str) -> set[int]:
    ends = (sorted(map(int, run.split(":"))) for run in text.split(","))
    return {uid for run in ends for uid in range(run[0], run[-1] + 1)}


def parse_fetch(parts: Iterable[bytes | tuple[bytes, bytes]]) -> Iterator[Fetched]:
    """Read replies as imaplib leaves them: a line, or a line with its literal and then the line's end."""
    text, data = b"", None
    for part in parts:
        if isinstance(part, tuple):
            text, data = part
            continue
        if _START.match(part):
            text, data = b"", None
        text += part
        if uid := _UID.search(text):
            size = _SIZE.search(text)
            yield Fetched(int(uid[1]), int(size[1]) if size else 0, _received(text), data)


def _received(text: bytes) -> int:
    if not (found := _DATE.search(text)):
        return 0
    day, month, year, clock, zone = (group.decode() for group in found.groups())
    try:
        month_number = _MONTHS.index(month.lower()) + 1
        return int(datetime.fromisoformat(f"{year}-{month_number:02}-{day:0>2}T{clock}{zone}").timestamp())
    except ValueError:
        return 0
