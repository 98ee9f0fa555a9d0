"""Files in and out: mailboxes, phone backups and tables. Knows no model and no store."""

from triage.formats.charsets import to_text
from triage.formats.entries import (
    AmbiguousTable,
    Entry,
    Problem,
    RawMail,
    ReadOptions,
    Skipped,
    TableInfo,
    UnknownFormat,
)
from triage.formats.exporting import Exported, ExportRow, export, export_senders
from triage.formats.folders import ROLES, FolderInfo
from triage.formats.hyperlinks import Link, links
from triage.formats.mail.parsing import decode, parse_mail, pasted
from triage.formats.reading import Reading

# Raise this when any file is read differently. Stored mail is then parsed again from its bytes.
VERSION = 3

__all__ = [
    "ROLES",
    "VERSION",
    "AmbiguousTable",
    "Entry",
    "ExportRow",
    "Exported",
    "FolderInfo",
    "Link",
    "Problem",
    "RawMail",
    "ReadOptions",
    "Reading",
    "Skipped",
    "TableInfo",
    "UnknownFormat",
    "decode",
    "export",
    "export_senders",
    "links",
    "parse_mail",
    "pasted",
    "to_text",
]
