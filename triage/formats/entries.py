"""What reading a file yields, asks and raises."""

from datetime import datetime
from typing import Literal, NamedTuple

from triage.errors import TriageError
from triage.message import Label, Message


class Skipped(NamedTuple):
    """Something harmless that is no message."""

    reason: str  # a short fixed phrase, so that equal reasons can be counted
    where: str = ""


class Problem(NamedTuple):
    """Something was lost or refused, and reading goes on."""

    text: str
    is_about_tags: bool = False  # then nothing is lost by an import that makes categories of them


class RawMail(NamedTuple):
    """A mail that is not parsed yet, with what its folder or flags say of it."""

    raw: bytes
    imported_label: Label | None = None
    left_out: str | None = None
    folder: str | None = None
    tags: tuple[str, ...] = ()
    arrived: datetime | None = None  # by the mailbox's own record; used if the Date header is missing or far later


Entry = Message | RawMail | Skipped | Problem


class ReadOptions(NamedTuple):
    """The user's say on how to read a source. Columns count from 0; without `text`, all are found automatically."""

    text: int | None = None
    label: int | None = None
    sender: int | None = None
    date: int | None = None
    day_first: bool | None = None
    folders: dict[str, str] | None = None  # for a folder or Gmail label, a key of `folders.ROLES`


class TableInfo(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first few, each as wide as the header
    columns: ReadOptions


class UnknownFormat(TriageError):
    """The file is not a kind that holds messages."""


class AmbiguousTable(TriageError):
    """A table can be read in more than one way, so the user has to choose."""

    def __init__(self, text: str, table: TableInfo, about: Literal["columns", "dates"]) -> None:
        super().__init__(text)
        self.table = table
        self.about = about

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.table, self.about)
