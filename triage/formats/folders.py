"""Where each mail lies in its mailbox, and what that says of it."""

import re
import unicodedata
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from triage.formats import marks
from triage.formats.entries import RawMail
from triage.formats.marks import Marks
from triage.message import clean_text

# What the user can say that a folder or label holds.
ROLES = {
    "junk": marks.JUNK,
    "ham": marks.NOT_JUNK,
    "sent": marks.SENT,
    "drafts": marks.DRAFT,
    "trash": marks.DELETED,
    "mail": marks.UNMARKED,
}
_ARCHIVE_FILE = r"(?i)\.(zip|tar|tgz|tar\.\w+)$"
_DATA_FILE = r"(?i)\.[op]st$"  # Outlook's, in which folders have their real names
_MOST_ROW_LABELS = 1000
_MAILDIR_ROOTS = ("maildir", ".maildir", "mail")


class FolderInfo(NamedTuple):
    name: str
    messages: int
    role: str  # a key of ROLES


class _Place(NamedTuple):
    said: Marks
    folder: str | None
    tags: tuple[str, ...]
    roles: dict[str, str]  # for its folder, or for each of its labels


def tags_of(folder: str | None) -> tuple[str, ...]:
    """Return a folder's path as a tag, unless it is one that every mailbox has. "Inbox/Bills" gives "Bills"."""
    names = folder.split("/") if folder else []
    if not names or not marks.is_users_own(names[-1]) or marks.of_folders(tuple(names)) != marks.UNMARKED:
        return ()
    return ("/".join(filter(marks.is_users_own, names)),)


class Folders:
    """The folders and labels met in one source. What the user has said of one outranks its name."""

    def __init__(self, chosen_roles: dict[str, str]) -> None:
        self.has_junk = False
        self._chosen = {name.casefold(): ROLES[role] for name, role in chosen_roles.items()}
        self._declared: dict[tuple[str, ...], Marks] = {}
        self._maildir_roots: set[tuple[str, ...]] = set()
        self._places: dict[tuple[tuple[str, ...], tuple[str, ...]], _Place] = {}
        self._counts = Counter[tuple[tuple[str, ...], tuple[str, ...]]]()

    def declare(self, path: tuple[str, ...], said: Marks) -> None:
        """Take the file's own word for what a folder holds."""
        self._declared[path] = said

    def foresee(self, path_parts: tuple[str, ...]) -> None:
        """Take note of a file that will be read later."""
        self.has_junk |= self._said_of(path_parts) == marks.JUNK
        if len(path_parts) > 3 and path_parts[-3].startswith(".") and path_parts[-2] in ("cur", "new"):
            self._maildir_roots.add(path_parts[:-3])

    def mail(
        self, raw: bytes, path: tuple[str, ...], flags: Marks, labels: tuple[str, ...], arrived: datetime | None
    ) -> RawMail:
        """Describe a mail. `path` leads to its folder; Gmail and Proton have `labels` instead of folders."""
        key = path, labels
        if (place := self._places.get(key)) is None:
            place = self._places[key] = self._by_labels(path, labels) if labels else self._by_path(path)
            self.has_junk |= place.said == marks.JUNK
        self._counts[key] += 1
        return RawMail(raw, *place.said.joined(flags), place.folder, place.tags, arrived)

    def found(self) -> list[FolderInfo]:
        """Return the folders and labels met so far, the fullest first."""
        counts, roles = Counter[str](), dict[str, str]()
        for key, count in self._counts.items():
            roles |= self._places[key].roles
            counts.update(dict.fromkeys(self._places[key].roles, count))
        return [FolderInfo(name, count, roles[name]) for name, count in counts.most_common()]

    def row_label(self, value: str) -> Marks | None:
        """Count a table's label that is neither spam nor ham, and return the role that the user gave it, if any."""
        key, said = ((), (value,)), self._chosen.get(value.casefold())
        if key in self._places or len(self._places) < _MOST_ROW_LABELS:
            if key not in self._places:
                self._places[key] = _Place(marks.UNMARKED, None, (), {value: _role(said or marks.UNMARKED)})
            self._counts[key] += 1
        return said

    def _said_of(self, path: tuple[str, ...]) -> Marks:
        said = marks.of_folders(path)
        for depth in range(1, len(path) + 1) if self._declared else ():
            said = said.joined(self._declared.get(path[:depth], marks.UNMARKED))
        return said

    def _by_path(self, path: tuple[str, ...]) -> _Place:
        names = self._names(path)
        said, folder = self._said_of(path), "/".join(names)
        for depth in range(1, len(names) + 1):
            if (chosen := self._chosen.get("/".join(names[:depth]).casefold())) is not None:
                said = chosen.joined(marks.of_folders(tuple(names[depth:])))
        tags = tags_of(folder) if said == marks.UNMARKED else ()
        return _Place(said, folder or None, tags, {folder: _role(said)} if folder else {})

    def _by_labels(self, path: tuple[str, ...], labels: tuple[str, ...]) -> _Place:
        each = {label: self._chosen.get(label.casefold(), marks.of_keywords([label])) for label in labels}
        said = marks.UNMARKED
        for one in each.values():
            said = said.joined(one)
        # Gmail also files under Sent the spam that forges its victim's own address.
        said = marks.JUNK if said == marks.JUNK.joined(marks.SENT) else said
        tags = tuple(label for label in labels if each[label] == marks.UNMARKED and marks.is_users_own(label))
        special = [label for label in labels if each[label] != marks.UNMARKED and not label.startswith("IMAP_")]
        folder = next(iter([*special, *tags, *filter(marks.is_inbox, labels), *filter(marks.is_archive, labels)]), None)
        return _Place(marks.of_folders(path).joined(said), folder, tags, {label: _role(each[label]) for label in each})

    def _names(self, path: tuple[str, ...]) -> list[str]:
        """Return a folder's path as its mail program shows it, without what only the files on disk have."""
        if path[-1:] in (("cur",), ("new",)):
            path = path[:-1]
            if path in self._maildir_roots or "".join(path[-1:]).lower() in _MAILDIR_ROOTS:
                return ["Inbox"]
            path = path[-1:] if "".join(path[-1:]).startswith(".") else path
        if any(part.lower().endswith(".mbox") for part in path[:-1]):  # Apple Mail
            path = tuple(part for part in path if part.lower().endswith(".mbox"))
        if data_files := [place for place, part in enumerate(path) if re.search(_DATA_FILE, part)]:
            return list(path[data_files[-1] + 1 :])
        parts = [part for part in path if not re.search(_ARCHIVE_FILE, part)]
        # The directory that the user chose is the mailbox itself, unless it is plainly a folder.
        if len(parts) > 1 and marks.names_in(parts[0]) == [parts[0]] and marks.is_users_own(parts[0]):
            del parts[0]
        # A Mac stores an accent in a file's name apart from its letter, but a keyboard types the two as one.
        return [unicodedata.normalize("NFC", clean_text(name)) for part in parts for name in marks.names_in(part)]


def _role(said: Marks) -> str:
    said = Marks(None, said.left_out) if said.left_out else said
    return next(role for role, meant in ROLES.items() if meant == said)
