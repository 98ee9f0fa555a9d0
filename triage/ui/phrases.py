"""How the window words verdicts, dates and messages."""

from contextlib import suppress
from datetime import datetime

from PySide6.QtCore import QDate, QLocale, QTime

from triage.actions.browsing import Listing
from triage.actions.wording import percent
from triage.engine.snapshot import MessageStatus
from triage.message import Kind, Verdict

KINDS = {Kind.SMS: "SMS", Kind.EMAIL: "Mail"}

# One character for one, so that highlights stay in place: controls show as their symbols, and the marks that
# reverse text (to pass "fdp.exe" off as "exe.pdf") as replacement characters.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_VISIBLE |= dict.fromkeys([*range(0x7F, 0xA0), 0x202D, 0x202E], 0xFFFD)


def visible(text: str) -> str:
    return text.translate(_VISIBLE)


def sorted_as(status: MessageStatus) -> Verdict:
    return Verdict(status.label) if status.label else status.verdict


def badge(status: MessageStatus) -> str:
    name = sorted_as(status).title()
    return name if status.label or status.verdict is Verdict.UNSURE else f"{name} {_sureness(status)}"


def headline(status: MessageStatus) -> str:
    if status.label:
        return f"Marked as {status.label}" + (" by you" if status.is_user_label else " in its file")
    if status.verdict is not Verdict.UNSURE:
        return f"{status.verdict.title()}, {_sureness(status)} sure"
    return f"Unsure: {percent(status.probability)} likely spam" if status.log_odds else "Not sorted yet"


def short_date(date: datetime | None) -> str:
    if date is None:
        return ""
    day, time = _local(date)
    if day == QDate.currentDate():
        return QLocale().toString(time, QLocale.FormatType.ShortFormat)
    return QLocale().toString(day, "d MMM" if day.year() == QDate.currentDate().year() else "d MMM yyyy")


def long_date(date: datetime) -> str:
    day, time = _local(date)
    return f"{QLocale().toString(day, 'd MMM yyyy')}, {QLocale().toString(time, 'HH:mm')}"


def sender_name(sender: str) -> str:
    return visible(sender.rpartition("<")[0].strip() or sender)


def gist(row: Listing) -> str:
    return visible(" — ".join(filter(None, (row.subject and row.subject[:200], row.preview)))) or "(no text)"


def _sureness(status: MessageStatus) -> str:
    return percent(max(status.probability, 1 - status.probability)).lstrip(">")


def _local(date: datetime) -> tuple[QDate, QTime]:
    with suppress(OverflowError, OSError, ValueError):  # a forged date that the system cannot convert
        date = date.astimezone()
    return QDate(date.year, date.month, date.day), QTime(date.hour, date.minute)
