"""One file compressed with gzip, bzip2 or xz."""

import re
from collections.abc import Iterator

from triage.formats.input_file import InputFile

_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"


def recognises(source: InputFile) -> object:
    return source.head.startswith((_GZIP, _XZ)) or re.match(rb"BZh\d1AY&SY", source.head)


def read(source: InputFile) -> Iterator[InputFile]:
    import bz2
    import gzip
    import lzma

    module = gzip if source.head.startswith(_GZIP) else lzma if source.head.startswith(_XZ) else bz2
    with module.open(source) as stream:
        yield source.unpacked(stream, re.sub(r"(?i)\.(gz|bz2|xz)$", "", source.path_parts[-1]))
