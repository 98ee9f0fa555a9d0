"""A file that holds one mail: .eml, or a file of a Maildir."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from triage.formats import limits, marks
from triage.formats.entries import Entry, Problem, RawMail
from triage.formats.input_file import InputFile
from triage.formats.mail.parsing import well_known_headers
from triage.formats.mailboxes import maildir
from triage.formats.tables import table


def recognises(source: InputFile) -> bool:
    if source.suffix == ".eml" and not source.is_binary and ":" in source.opening:
        return True
    # The title lines above a table can pass for a header or two.
    headers = well_known_headers(source.opening)
    return headers >= 3 or (headers > 0 and "\n" in source.opening.strip() and not table.recognises(source))


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Maildir" if maildir.holds(source) else "mail file")
    if (raw := source.whole()) is None:
        yield Problem(limits.too_large(source.name))
    elif not source.failure:
        if source.marked_encoding == "utf-16":  # saved from a text editor
            raw = raw.decode("utf-16", "replace").encode()
        yield RawMail(
            raw.removeprefix(BOM_UTF8), *marks.of_folders(source.path_parts[:-1]).joined(maildir.flags(source))
        )
