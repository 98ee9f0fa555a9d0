"""Tar archives, streamed in one pass."""

import io
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import IO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.input_file import InputFile, cause_of


def recognises(source: InputFile) -> bool:
    return source.head.startswith((b"ustar\x00", b"ustar  \x00"), 257)


def read(source: InputFile) -> Iterator[InputFile]:
    import tarfile

    source.record_format("tar")

    @cache
    def content_of(wanted: str) -> bytes | None:
        """A stream cannot go back, so the rare file that another one needs is fetched in a pass of its own."""
        if source.path is None:
            return None
        # Damage is reported when the main pass reaches it.
        with suppress(Exception), tarfile.open(source.path) as again:
            info = next((info for info in again if posixpath.normpath(info.name) == wanted and info.isfile()), None)
            file = again.extractfile(info) if info else None
            return file.read(limits.MESSAGE_BYTES) if file else None
        return None

    def open_sibling(member: str, name: str) -> IO[bytes] | None:
        content = content_of(posixpath.normpath(posixpath.join(member, "..", name)))
        return None if content is None else io.BytesIO(content)

    try:
        with tarfile.open(fileobj=source, mode="r|") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it remembers every one
                if info.isfile() and (stream := archive.extractfile(info)):
                    with stream:
                        yield source.member(stream, info.name, partial(open_sibling, info.name))
            # tarfile takes a cut between two files for the end, where a whole archive has a block of zeros.
            if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("unexpected end of data")
    except tarfile.TarError as error:
        raise TriageError(
            f"{source.name} is cut short or damaged: {cause_of(error)}. Download or copy it again."
        ) from error
