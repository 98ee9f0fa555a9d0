"""Apple Mail's own store: a byte count, the mail, and a property list with its flags."""

import re
from collections.abc import Iterator

from triage.formats import limits, marks
from triage.formats.dates import from_unix
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile
from triage.formats.mailboxes import header_marks

_FLAG_BITS = {1: marks.DELETED, 6: marks.DRAFT, 24: marks.JUNK, 25: marks.NOT_JUNK}


def recognises(source: InputFile) -> object:
    return re.match(rb" *\d{1,12} *\r?\n(?:From |[A-Za-z][\w-]*:)", source.head)


def read(source: InputFile) -> Iterator[Entry]:
    source.record_format("Apple Mail")
    if (content := source.whole()) is None:
        yield Problem(limits.too_large(source.name))
        return
    count, _, rest = content.partition(b"\n")
    end = int(count.strip(b"\xef\xbb\xbf \r"))
    if not rest[end:].lstrip().startswith(b"<?xml"):  # the count is often wrong
        last = rest.rfind(b"<?xml")
        has_flags = last >= 0 and b"<plist" in rest[last:]
        if not has_flags and end > len(rest):
            yield Problem(f"{source.name} is cut short. What is left of its mail was kept.")
        end = last if has_flags else end
    raw, properties = rest[:end], rest[end:]
    if re.match(rb"From (?!\s*:)", raw):  # a separator left over from an mbox, which is no part of the mail
        raw = raw.partition(b"\n")[2]
    found, labels = header_marks.read(raw)
    for bit, said in _FLAG_BITS.items():
        if _number(properties, b"flags") >> bit & 1:
            found = found.joined(said)
    if not source.failure:
        arrived = from_unix(_number(properties, b"date-received"))
        yield source.state.folders.mail(raw, source.path_parts[:-1], found, labels, arrived)


def _number(property_list: bytes, key: bytes) -> int:
    # A search, unlike plistlib, also reads a list that is cut short.
    found = re.search(rb"<key>%s</key>\s*<(?:integer|real)>(\d{1,20})[.<]" % key, property_list)
    return int(found[1]) if found else 0
