"""A file that holds one mail: .eml, or a file of a Maildir."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from triage.formats import limits
from triage.formats.charsets import to_text
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.mail.parsing import well_known_headers
from triage.formats.mailboxes import header_marks, maildir, proton
from triage.formats.tables import delimited


def recognises(source: InputFile) -> bool:
    if source.suffix == ".eml" and not source.is_binary and ":" in source.head_text:
        return True
    # The title lines above a table can pass for a header or two.
    headers = well_known_headers(source.head_text)
    return headers >= 3 or (headers > 0 and "\n" in source.head_text.strip() and not delimited.recognises(source))


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Maildir" if maildir.holds(source) else "mail file")
    if (raw := source.whole()) is None:
        yield Problem(limits.too_large(source.name))
    elif not source.failure:
        if source.marked_encoding == "utf-16":  # saved from a text editor
            raw = to_text(raw).encode()
        raw = raw.removeprefix(BOM_UTF8)
        said, labels = header_marks.read(raw)
        arrived = maildir.arrival(source)
        if proton.holds(source):
            labels, arrived = proton.labels_and_arrival(source)
        yield source.state.folders.mail(
            raw, source.path_parts[:-1], maildir.flags(source).joined(said), labels, arrived
        )
