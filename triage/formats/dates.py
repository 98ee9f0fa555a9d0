"""Dates as mail, phones and spreadsheets write them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from triage.message import in_assumed_zone

_NUMERIC = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)\b")
_CJK = r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]"
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_HOURS_FROM_UTC = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "UTC": 0}
_HOURS_FROM_UTC |= {"GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "AEST": 10}
_HOURS_FROM_UTC |= {"WET": 0, "WEST": 1, "MET": 1, "MEST": 2, "MEZ": 1, "MESZ": 2, "MSD": 4, "SAST": 2}
_HOURS_FROM_UTC |= {"HKT": 8, "SGT": 8, "AWST": 8, "KST": 9, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "HST": -10}
_HOURS_FROM_UTC |= {"AKST": -9, "AKDT": -8, "ADT": -3}
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MONTHS = {name: f"{number:02}" for number, name in enumerate(_MONTH_NAMES, 1)}
_STANDARD_MAIL_DATE = re.compile(
    rf" *(?:\w+, +)?(\d\d?) +({'|'.join(MONTHS)}) +([12]\d{{3}}) +(\d\d:\d\d(?::[0-5]\d)?) +"
    r"(?:([+-][01]\d[0-5]\d)|GMT(?! [+-]))(?: (?![AP]M)|$)"
)
_MAIL_DATE_FAULTS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(:\d\d) \(([A-Z]{3,4})\)$", r"\1 \2"),  # a zone that is only in a comment
    (r" ?\(.*?\)|^[^\W\d]+\.?,", ""),  # other comments, and the weekday in any language
    (r"(?<=[a-z] )0?(1\d\d)(?= \d)", lambda year: str(1900 + int(year[1]))),  # years counted from 1900
    (r" (\d\d?)\.(\d\d)\.(\d\d)(?= |$)", r" \1:\2:\3"),
    (r"(:\d\d):60\b", r"\1:59"),  # a leap second
    (r"\+-", "-"),
    (r"(?:GMT|UTC) (?=[+-]\d)", ""),
    (r"(:\d\d) (0\d[03]0)$", r"\1 +\2"),
    (r"(:\d\d [+-])(\d{3})\b", r"\g<1>0\2"),
    (r"(:\d\d [+-]\d{4}) [A-Z]{3,4}$", r"\1"),
    (r"(?:W\.|Central) Europe(?:an)? (?:Standard )?Time", "CET"),
    (r"(?:W\.|Central) Europe(?:an)? (?:Daylight|Summer) Time", "CEST"),
    (r"(?:US )?(Eastern|Central|Mountain|Pacific) ([SD])\w+ Time", lambda zone: f"{zone[1][0]}{zone[2]}T"),
    (r"(?<=\d) [A-Za-z. ]+ Time$| UT$", ""),  # the day is still worth having
    (r"(?<=:\d\d )[a-z]{3,4}$", lambda zone: zone[0].upper()),
)


def from_unix(count: float) -> datetime | None:
    """Read seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size."""
    if not 0 < count < 1e20:
        return None
    while count >= 1e10:
        count /= 1000
    return datetime.fromtimestamp(count, UTC)


def day_first_readings(text: str) -> tuple[bool, ...]:
    """For a date whose meaning hangs on it, return the possible answers to "does the day come first?"."""
    found = _NUMERIC.match(text)
    if not found or (first := int(found[1])) == (second := int(found[3])) or min(first, second) > 12:
        return ()
    if first > 12 or second > 12:
        return (first > 12,)
    return (True,) if found[2] == "." else (True, False)  # no country writes month.day.year


def parse_date(text: str, day_first: bool = False) -> datetime | None:
    """Return the moment that a text names, or None. Without a time zone it is in this computer's."""
    try:
        moment = _parse(text.strip(), day_first) if len(text) < 80 else None
        return in_assumed_zone(moment) if moment and moment.utcoffset() is None else moment
    except (ValueError, OverflowError, OSError):
        return None


def parse_mail_date(text: str) -> datetime | None:
    """Return the moment in a mail's header, in UTC. Without a time zone it is taken as UTC."""
    try:
        if standard := _STANDARD_MAIL_DATE.match(text):  # nearly all are, and dateutil takes fifty times as long
            day, month, year, clock, zone = standard.groups("Z")
            return datetime.fromisoformat(f"{year}-{MONTHS[month]}-{day:0>2}T{clock}{zone}").astimezone(UTC)
        moment = _parse(_tidied(text[:120]), day_first=False)
        return moment and (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError, OSError):
        return None


def _tidied(text: str) -> str:
    """Mend what mail programs get wrong in a date."""
    text = " ".join(text.split())
    for fault, mended in _MAIL_DATE_FAULTS:
        text = re.sub(fault, mended, text)
    return text


def _parse(text: str, day_first: bool) -> datetime | None:
    if re.fullmatch(r"\d+([.,]\d+)?([eE]\+?\d+)?", text) and not re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        number = float(text.replace(",", "."))
        if 20_000 < number < 80_000:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return from_unix(number) if number > 1e8 else None
    if text[4:5] == "-":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    from dateutil import parser

    # Left alone, dateutil takes "GMT+2" for two hours behind, as POSIX does.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", re.sub(_CJK, r"\1-\2-\3 ", text))
    moment = parser.parse(
        text,
        default=datetime(1, 1, 1),
        dayfirst=day_first and bool(_NUMERIC.match(text)),
        tzinfos=lambda name, offset: _HOURS_FROM_UTC[name] * 3600 if name in _HOURS_FROM_UTC else offset,
    )
    return moment if moment.year >= 1970 else None
