"""How the window words verdicts, dates and messages."""

import html
from contextlib import suppress
from datetime import datetime

from PySide6.QtCore import QDate, QLocale, QTime

from triage.actions.browsing import Listing
from triage.actions.wording import counted, listed, percent
from triage.engine.snapshot import MessageStatus
from triage.message import Kind, Message, Verdict

KINDS = {Kind.SMS: "SMS", Kind.EMAIL: "Mail"}

# One character for one, so that highlights stay in place: controls show as their symbols, and the marks that
# reverse text (to pass "fdp.exe" off as "exe.pdf") as replacement characters.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_VISIBLE |= dict.fromkeys([*range(0x7F, 0xA0), 0x202D, 0x202E], 0xFFFD)


def visible(text: str) -> str:
    return text.translate(_VISIBLE)


def instead_of_text(message: Message) -> str:
    """Say what a message with no text has."""
    counts = {"picture": message.images, "file": len(message.attachments)}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    held = listed([*parts, "hidden text"] if message.hidden_text.strip() else parts)
    return f"This message shows no text. It holds only {held}." if held else "This message has no text."


def tooltip(text: str) -> str:
    """A tooltip has no plain-text mode."""
    return f"<qt><nobr>{html.escape(visible(text))}</nobr></qt>"


def badge(status: MessageStatus, *, is_short: bool = False) -> str:
    """Word a status for a row. The short form leaves the verdict to the row's icon."""
    if status.label or not status.has_support:
        return "" if is_short else status.sorted_as.title()
    if status.verdict is Verdict.UNSURE:
        return percent(status.probability).lstrip(">") + " spam?" * (not is_short)
    return _sureness(status) if is_short else f"{status.verdict.title()} {_sureness(status)}"


def headline(status: MessageStatus) -> str:
    if status.label:
        return f"Marked as {status.label} by you" if status.is_user_label else f"Came marked as {status.label}"
    if status.verdict is not Verdict.UNSURE:
        return f"{status.verdict.title()}, {_sureness(status)} sure"
    if not status.has_support:
        return "Not sorted yet"
    # Under a cautious cut-off, a message can be unsure at more than 99%.
    return (
        "Unsure: just short of spam"
        if status.probability > 0.99
        else f"Unsure: {percent(status.probability)} likely spam"
    )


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


def gist(listing: Listing) -> str:
    return (
        visible(" — ".join(filter(None, (listing.subject and listing.subject[:200], listing.preview)))) or "(no text)"
    )


def _sureness(status: MessageStatus) -> str:
    return percent(max(status.probability, 1 - status.probability)).lstrip(">")


def _local(date: datetime) -> tuple[QDate, QTime]:
    with suppress(OverflowError, OSError, ValueError):  # a forged date that the system cannot convert
        date = date.astimezone()
    return QDate(date.year, date.month, date.day), QTime(date.hour, date.minute)
