"""One Outlook message in a .msg file: an OLE container with a stream for each long property."""

import io
import re
import struct
from collections.abc import Iterator
from typing import Any

from triage.errors import TriageError
from triage.formats import limits, marks
from triage.formats.entries import Entry, Problem, Skipped
from triage.formats.input_file import InputFile, cause_of
from triage.formats.mailboxes import header_marks
from triage.formats.outlook.conversion import TooLarge, to_mail
from triage.formats.outlook.items import NOT_MAIL, WANTED, Item, Property, Values

OLE = b"\xd0\xcf\x11\xe0"
_STREAM, _ENCLOSED = "__substg1.0_", "__substg1.0_3701000D"
# The bytes that come before the table of short properties.
_TOP_HEADER, _ENCLOSED_HEADER, _OTHER_HEADER = 32, 24, 8


def recognises(source: InputFile) -> bool:
    has_properties = _STREAM.encode("utf-16-le") in source.head
    return source.head.startswith(OLE) and (source.suffix == ".msg" or (has_properties and source.suffix != ".xls"))


def read(source: InputFile) -> Iterator[Entry]:
    from olefile import OleFileIO

    source.record_format("Outlook message")
    if (content := source.whole()) is None:
        yield Problem(limits.too_large(source.name))
        return
    try:
        with OleFileIO(io.BytesIO(content)) as container:
            item = _item(container, container.root, [], _TOP_HEADER)
            if not item.values:
                raise ValueError("it has none of a message's properties")
            raw = to_mail(item) if item.is_mail else None
    except TooLarge:
        yield Problem(limits.too_large(source.name))
    except Exception as error:  # the libraries raise all kinds for a damaged file
        raise TriageError(f"{source.name} is a damaged Outlook message: {cause_of(error)}. Save it again.") from error
    else:
        if raw is None:
            yield Skipped(NOT_MAIL, source.name)
        else:  # the user saved this very mail, so it is wanted even if it is a draft
            said = marks.Marks(header_marks.read(raw)[0].imported_label)
            yield source.state.folders.mail(raw, source.path_parts[:-1], said, (), item.time(Property.DELIVERY_TIME))


def _item(container: Any, storage: Any, path: list[str], header: int) -> Item:
    values: Values = {}
    children = {child.name: child for child in storage.kids}
    if "__properties_version1.0" in children:
        table = container.openstream([*path, "__properties_version1.0"]).read()[header:]
        for kind, name, _, value in struct.iter_unpack("<HHI8s", table[: len(table) // 16 * 16]):
            if kind in (0x0003, 0x0040):  # a number or a time; for the others, this only gives a size
                values[name] = kind, value
    for stream in children:
        if re.fullmatch(f"{_STREAM}[0-9A-F]{{4}}(001E|001F|0102)", stream) and int(stream[-8:-4], 16) in WANTED:
            values[int(stream[-8:-4], 16)] = int(stream[-4:], 16), container.openstream([*path, stream]).read()

    def each(prefix: str) -> Iterator[Item]:
        for name in sorted(name for name in children if name.startswith(prefix)):
            yield _item(container, children[name], [*path, name], _OTHER_HEADER)

    enclosed = None
    if _ENCLOSED in children and len(path) < limits.MIME_DEPTH // 2:
        enclosed = _item(container, children[_ENCLOSED], [*path, _ENCLOSED], _ENCLOSED_HEADER)
    return Item(values, list(each("__recip_")), each("__attach_"), enclosed if enclosed and enclosed.values else None)
