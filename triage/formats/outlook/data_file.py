"""Outlook's data files, .pst and .ost, read one message at a time."""

import struct
from collections.abc import Iterator
from typing import Any

from triage.errors import TriageError
from triage.formats import limits, marks
from triage.formats.entries import Entry, Problem, Skipped
from triage.formats.input_file import InputFile
from triage.formats.outlook.conversion import TooLarge, to_mail
from triage.formats.outlook.items import NOT_MAIL, WANTED, Item, Property, Values
from triage.message import clean_text

_SPECIAL_FOLDERS = {
    Property.TRASH_FOLDER: marks.DELETED,
    Property.SENT_FOLDER: marks.SENT,
    Property.OUTBOX_FOLDER: marks.SENT,
    Property.DRAFTS_FOLDER: marks.DRAFT,
}
_JUNK_INDEX = 4  # in the list of further special folders
_SEARCH_FOLDER = 3  # in the low five bits of a folder's id; such a folder only lists mail that lies elsewhere
_UNSENT = 0x8
_OBJECT = 0x000D  # a type of value
_REMEDY = "Close Outlook and copy it again, or repair it with Outlook's Inbox Repair Tool."

Folder = tuple[Any, tuple[str, ...]]  # libpff's object, and the path to it


def recognises(source: InputFile) -> bool:
    return source.head.startswith(b"!BDN")


def read(source: InputFile) -> Iterator[Entry]:
    import pypff

    source.record_format("Outlook data file")
    with source.seekable_file() as file:
        store = pypff.file()
        try:
            store.open_file_object(file)
            root, about = store.root_folder, Item(_values(store.message_store))
        except (OSError, SystemError, MemoryError) as error:
            raise TriageError(f"{source.name} is a damaged or incomplete Outlook data file. {_REMEDY}") from error
        try:
            yield from entries(source, root, about)
        finally:
            store.close()


def entries(source: InputFile, root: Any, about: Item) -> Iterator[Entry]:
    folders, unreadable = _folders(root, _folder_id(about.data(Property.TOP_FOLDER)), source.path_parts)
    for path in unreadable:
        yield Problem(f"Could not read the folder {'/'.join(path)}, which is damaged. {_REMEDY}")
    special = _special_folders([about, *(Item(_values(folder)) for folder, _ in folders)])
    for folder, path in folders:
        if folder.identifier in special:
            source.state.folders.declare(path, special[folder.identifier])
        source.state.folders.foresee(path if folder.number_of_sub_messages else ())
    done, total = 0, sum(folder.number_of_sub_messages for folder, _ in folders)
    while folders:
        folder, path = folders.pop()  # and so let go of its table of contents afterwards
        for number in range(folder.number_of_sub_messages):
            done += 1
            source.state.file_progress = done / total
            where = f"Message {number + 1} of {'/'.join(path)}"
            try:
                entry = _entry(source, _message(folder.get_sub_message(number)), path, where)
            except TooLarge:
                entry = Problem(limits.too_large(where))
            except Exception:  # the libraries raise all kinds for a damaged item
                entry = Problem(f"{where} is damaged, and was left out. {_REMEDY}")
            yield entry


def _entry(source: InputFile, item: Item, path: tuple[str, ...], where: str) -> Entry:
    if not item.is_mail:
        return Skipped(NOT_MAIL, where)
    # Spam headers are ignored here: Outlook has acted on them, so such a mail outside Junk is one that was rescued.
    is_draft = item.number(Property.MESSAGE_FLAGS) & _UNSENT and not item.data(Property.TRANSPORT_HEADERS)
    said = marks.DRAFT if is_draft else marks.UNMARKED
    return source.state.folders.mail(to_mail(item), path, said, (), item.time(Property.DELIVERY_TIME))


def _folders(root: Any, top_id: int, file_path: tuple[str, ...]) -> tuple[list[Folder], list[tuple[str, ...]]]:
    """Return the folders, the last first, and the paths of those that are damaged."""
    found: dict[int, Folder] = {}
    unreadable = []
    waiting: list[Folder] = [(root, file_path)]
    while waiting:
        folder, path = waiting.pop()
        try:
            if folder.identifier in found or folder.identifier & 0x1F == _SEARCH_FOLDER:
                continue
            for child in reversed(list(folder.sub_folders)):
                # Outlook shows only what is inside the top folder, not that folder itself.
                is_top = child.identifier == top_id or child.name == "IPM_SUBTREE"
                waiting.append((child, file_path if is_top else (*path, clean_text(child.name or "Unnamed"))))
            _values(folder), folder.number_of_sub_messages
            found[folder.identifier] = folder, path
        except OSError:
            unreadable.append(path)
    return list(reversed(found.values())), unreadable


def _special_folders(items: list[Item]) -> dict[int, marks.Marks]:
    """The file says which folders are Junk, Sent and so on, whatever their language."""
    special: dict[int, marks.Marks] = {}
    for item in items:
        special |= {_folder_id(item.data(name)): said for name, said in _SPECIAL_FOLDERS.items()}
        more = item.data(Property.MORE_FOLDERS)  # a count, an offset for each value, then the values
        if item.number(Property.MORE_FOLDERS) > _JUNK_INDEX and len(more) >= 4 * _JUNK_INDEX + 12:
            start, end = struct.unpack_from("<II", more, 4 + 4 * _JUNK_INDEX)
            is_last = item.number(Property.MORE_FOLDERS) == _JUNK_INDEX + 1
            special[_folder_id(more[start : None if is_last else end])] = marks.JUNK
    return special


def _folder_id(entry_id: bytes) -> int:
    """In a .pst, an entry id ends in the folder's own. An .ost has the server's longer ones, which do not."""
    return int.from_bytes(entry_id[20:], "little") if len(entry_id) == 24 else -1


def _message(message: Any) -> Item:
    item = Item(_values(message))
    if item.is_mail:
        table = message.recipients
        item.recipients = [Item(_values_of(row)) for row in table.record_sets] if table else []
        item.attachments = (Item(_values(attachment)) for attachment in message.attachments)
    return item


def _values(item: Any) -> Values:
    return _values_of(item.get_record_set(0)) if item is not None and item.number_of_record_sets else {}


def _values_of(record_set: Any) -> Values:
    """An attached Outlook item is only a reference, which libpff's Python binding cannot follow."""
    wanted = (entry for entry in record_set.entries if entry.entry_type in WANTED and entry.value_type != _OBJECT)
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in wanted}
