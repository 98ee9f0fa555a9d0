"""Apple's Messages database: chat.db on a Mac, sms.db in an iPhone backup."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from triage.errors import TriageError
from triage.files import temporary_folder
from triage.formats.charsets import to_text
from triage.formats.dates import from_unix
from triage.formats.entries import Entry, Skipped
from triage.formats.input_file import InputFile
from triage.message import Kind, Label, Message, clean_text

if TYPE_CHECKING:
    import sqlite3

_SECONDS_BEFORE_2001 = 978_307_200
_JUNK = 2  # the other categories are known and unknown senders, promotions and transactions
_OPTIONAL_COLUMNS = (
    *("text", "attributedBody", "subject", "date", "is_from_me", "item_type", "associated_message_type"),
    *("is_spam", "filter_action"),
)


def recognises(source: InputFile) -> bool:
    return source.head.startswith(b"SQLite format 3\x00")


def read(source: InputFile) -> Iterator[Entry]:
    import shutil
    import sqlite3

    # The newest rows may be only in the log beside the database, and opening the two would change them.
    with temporary_folder() as folder:
        copy = folder / "chat.db"
        with copy.open("wb") as out:
            shutil.copyfileobj(source, out)
        if log := source.open_sibling(f"{source.path_parts[-1]}-wal"):
            with log, copy.with_name("chat.db-wal").open("wb") as out:
                shutil.copyfileobj(log, out)
        try:
            with closing(sqlite3.connect(copy, check_same_thread=False)) as database:
                database.row_factory = sqlite3.Row
                database.text_factory = partial(to_text, declared="utf-8")
                yield from _entries(database, source)
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote invalid bytes
            raise TriageError(
                f"{source.name} is a damaged database ({error}). Quit Messages and copy it again."
            ) from error


def _entries(database: "sqlite3.Connection", source: InputFile) -> Iterator[Entry]:
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def columns_of(table: str) -> set[str]:
        return {row["name"] for row in database.execute(f"PRAGMA table_info({table})")} if table in tables else set()

    present = columns_of("message")
    if "handle_id" not in present or "handle" not in tables:
        raise source.unknown()
    source.record_format("Apple Messages")

    in_junk_chat = deleted = "0"
    if "is_filtered" in columns_of("chat") and "chat_message_join" in tables:
        junk_chats = f"SELECT ROWID FROM chat WHERE is_filtered = {_JUNK}"
        in_junk_chat = f"m.ROWID IN (SELECT message_id FROM chat_message_join WHERE chat_id IN ({junk_chats}))"
    if "chat_recoverable_message_join" in tables:
        deleted = "m.ROWID IN (SELECT message_id FROM chat_recoverable_message_join)"
    chosen = ", ".join(f"{f'm.{name}' if name in present else 'NULL'} AS {name}" for name in _OPTIONAL_COLUMNS)
    (total,) = database.execute("SELECT count(*) FROM message").fetchone()
    rows = database.execute(
        f"SELECT {chosen}, handle.id AS sender, {in_junk_chat} AS in_junk_chat, {deleted} AS deleted "
        "FROM message AS m LEFT JOIN handle ON handle.ROWID = m.handle_id ORDER BY m.ROWID"
    )
    for number, row in enumerate(rows, 1):
        source.state.file_progress = number / max(total, number)
        yield _entry(row, f"row {number} of {source.name}")


def _entry(row: "sqlite3.Row", where: str) -> Entry:
    if row["item_type"]:
        return Skipped("group notice", where)
    if row["associated_message_type"] in range(2000, 4000):
        return Skipped("reaction", where)
    text = row["text"] if row["text"] and isinstance(row["text"], str) else archived_text(row["attributedBody"])
    text, subject = clean_text(text.replace("\ufffc", "")).strip(), clean_text(str(row["subject"] or ""))
    if not (text or subject):
        return Skipped("message with no text", where)
    sender = re.sub(r"\((smsf\w*|filtered)\)$", "", clean_text(str(row["sender"] or "")))
    date = None
    if (count := row["date"]) and isinstance(count, int | float):
        date = from_unix((count // 1_000_000_000 if count > 1e11 else count) + _SECONDS_BEFORE_2001)
    is_junk = row["is_spam"] or row["filter_action"] == _JUNK or row["in_junk_chat"]
    left_out = "sent" if row["is_from_me"] else "deleted" if row["deleted"] else None
    return Message(Kind.SMS, text, sender or None, subject or None, date, Label.SPAM if is_junk else None, left_out)


def archived_text(archive: object) -> str:
    """Return the string in a typedstream archive: after its class name come a plus, a length and the UTF-8."""
    if not isinstance(archive, bytes):
        return ""
    found = re.search(rb"(?s)NSString.{1,12}?\+(?:\x81(..)|\x82(....)|(.))", archive)
    if not found:
        return ""
    length = int.from_bytes(found[1] or found[2] or found[3], "little")
    return to_text(archive[found.end() : found.end() + length], "utf-8")
