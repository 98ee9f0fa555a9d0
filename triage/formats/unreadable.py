"""Formats that can be named but not read, each with the way to an export that can."""

from triage.errors import TriageError
from triage.formats.entries import UnknownFormat
from triage.formats.input_file import InputFile
from triage.formats.outlook import msg
from triage.formats.phones import android_json, android_xml
from triage.formats.tables import spreadsheet

_AS_TABLE = "If it is a table of messages, save it as .xlsx or CSV and import that."
_IPHONE_MESSAGES = "3d0d7e5fb2ce288813306e4d4636395e047a3d28"


def _refusal(source: InputFile, what: str, remedy: str, holds_messages: bool = True) -> TriageError:
    """Among other files, one that holds no messages is only skipped."""
    kind = TriageError if holds_messages or source.is_only_file else UnknownFormat
    return kind(f"{source.name} is {what}, which Triage cannot read. {remedy}")


def refuse(source: InputFile) -> None:
    """Raise if the file is of such a format."""
    head = source.head
    if head.startswith(msg.OLE) and not (msg.recognises(source) or spreadsheet.recognises(source)):
        raise _refusal(source, "a Word or other Office document", _AS_TABLE, holds_messages=False)
    if head.startswith(b"SSEF\x00\xff"):
        raise _refusal(source, "an encrypted SMS Import / Export backup", "Export again with encryption turned off.")
    if source.path_parts[-1] == _IPHONE_MESSAGES and not head.startswith(b"SQLite"):
        remedy = "Back up again with “Encrypt local backup” turned off, or export the messages as CSV with iMazing."
        raise _refusal(source, "the messages of an encrypted iPhone backup", remedy)
    if head.startswith((b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")):
        raise _refusal(source, "a 7z, RAR or Zstandard archive", "Unpack it, and import the folder.")
    if head.startswith(b"%PDF-"):
        raise _refusal(source, "a PDF document", "Export the messages as mbox, .eml or CSV.", holds_messages=False)
    if android_xml.root_name(source) == "calls" or android_json.keys_of_first_records(source) >= {"number", "duration"}:
        remedy = "Choose the backup of your messages, whose name starts with “sms” or “messages”."
        raise _refusal(source, "a log of phone calls", remedy, holds_messages=False)


def refuse_zip(source: InputFile, members: list[str]) -> None:
    """Raise if the zip is really another format."""
    if any(name.startswith(("Accounts/", "Local/")) and "com.microsoft.__Messages" in name for name in members):
        remedy = "Drag the mails from Outlook into a folder in the Finder, and import that."
        raise _refusal(source, "an Outlook for Mac archive (.olm)", remedy)
    if {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"} & set(members):
        raise _refusal(source, "a Word, Numbers or other office document", _AS_TABLE, holds_messages=False)
