"""The search language: `from:ann invoice OR receipt -draft after:2024/03`. Any text is a valid search."""

import re
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Operator(StrEnum):
    FROM = "from"
    SUBJECT = "subject"
    BEFORE = "before"
    AFTER = "after"
    IN = "in"
    IS = "is"
    CATEGORY = "category"


STATES = ("spam", "ham", "unsure", "labelled", "new", "sms", "mail")
HINTS = {
    "from:": "a sender's name, address or number",
    "subject:": "a word in the subject",
    "after:": "from a date on, such as 2024/03/01",
    "before:": "up to a date, such as 2024/03",
    "in:": "a folder or a source",
    "category:": "one of your categories, or unsorted",
    **{f"is:{state}": "" for state in STATES},
}
_OTHER_SPELLINGS = {"labeled": "labelled", "email": "mail", "junk": "spam"}
_TERM = re.compile(rf'(?P<minus>-(?=[\w"]))?(?:(?P<operator>{"|".join(Operator)}):)?(?P<value>"[^"]+"|\S+)', re.I)
_CURLY_QUOTES = str.maketrans("“”„", '"""')
_MOST_TERMS = 100


class Term(NamedTuple):
    operator: Operator | None  # None for plain words
    value: str  # a phrase keeps its double quotes
    is_negated: bool = False


def parse(search: str) -> list[list[Term]]:
    """Return groups of alternatives. A message is found if it matches some term of every group."""
    found = list(_TERM.finditer(search.translate(_CURLY_QUOTES)))[:_MOST_TERMS]
    groups: list[list[Term]] = []
    joins = False
    for position, match in enumerate(found):
        if match[0] == "OR" and not joins and 0 < position < len(found) - 1:
            joins = True
        elif not _is_unfinished(match[0]):
            if not (joins and groups):
                groups.append([])
            groups[-1].append(_term(match))
            joins = False
    return groups


def start_of(date: str) -> float | None:
    """Return the local time at which a year, month or day begins, or None if this is no date."""
    if found := re.fullmatch(r"(\d{4})(?:[/.-](\d\d?))?(?:[/.-](\d\d?))?[/.-]?", date):
        with suppress(ValueError, OverflowError, OSError):
            year, month, day = map(int, found.groups("1"))
            return datetime(year, month, day).timestamp()
    return None


def _is_unfinished(word: str) -> bool:
    """An operator whose value is yet to be typed narrows nothing."""
    return word.endswith(":") and word.lower().removeprefix("-")[:-1] in list(Operator)


def _term(match: re.Match[str]) -> Term:
    operator, value = match["operator"] and Operator(match["operator"].lower()), match["value"]
    if operator is Operator.IS:
        value = _OTHER_SPELLINGS.get(value.lower(), value.lower())
    is_date = operator in (Operator.BEFORE, Operator.AFTER)
    if (operator is Operator.IS and value not in STATES) or (is_date and start_of(value) is None):
        operator, value = None, match[0].removeprefix("-")
    return Term(operator or None, value, bool(match["minus"]))
