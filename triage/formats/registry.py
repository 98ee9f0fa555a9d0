"""The formats that can be read. A new one is a module with `recognises` and `read`, and a line in FORMATS."""

from collections.abc import Generator, Iterator
from typing import Protocol

from triage.errors import TriageError
from triage.formats import limits, unreadable
from triage.formats.archives import compressed, tar_archive, zip_archive
from triage.formats.entries import Entry, UnknownFormat
from triage.formats.input_file import InputFile
from triage.formats.mailboxes import eml, emlx, mbox
from triage.formats.outlook import data_file, msg
from triage.formats.phones import android_json, android_xml, apple_messages
from triage.formats.tables import delimited, spreadsheet


class Format(Protocol):
    def recognises(self, source: InputFile) -> object:
        """Return something true if the source's head is of this format."""

    def read(self, source: InputFile) -> Iterator[Entry | InputFile]:
        """Yield its entries or, for an archive, the files in it."""


# The first that recognises a file reads it, so the surest signs come first.
FORMATS: list[Format] = [
    zip_archive,
    compressed,
    tar_archive,
    apple_messages,
    data_file,
    msg,
    spreadsheet,
    mbox,
    emlx,
    android_xml,
    android_json,
    eml,
    delimited,
]


def open_reader(source: InputFile) -> Generator[Entry | InputFile, None, None]:
    if source.depth > limits.ARCHIVE_DEPTH:
        raise TriageError(f"{source.name} lies more than {limits.ARCHIVE_DEPTH} archives deep. Unpack it first.")
    if not source.head_text.strip():
        refusal = TriageError if source.is_only_file else UnknownFormat
        raise refusal(f"{source.name} is empty. If it should hold messages, export it again.")
    unreadable.refuse(source)
    for candidate in FORMATS:
        if candidate.recognises(source):
            yield from candidate.read(source)
            return
    raise source.unknown()
