"""Tar archives, streamed in one pass."""

import io
import posixpath
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.input_file import InputFile, cause_of

# The files that a reader may ask for beside the one it is reading.
_COMPANIONS = ("dovecot-keywords", ".metadata.json", "labels.json", "-wal")


def recognises(source: InputFile) -> bool:
    return source.head.startswith((b"ustar\x00", b"ustar  \x00"), 257)


def read(source: InputFile) -> Iterator[InputFile]:
    import tarfile

    source.record_format("tar")

    companions = _Companions(source.path)
    try:
        with closing(companions), tarfile.open(fileobj=source, mode="r|") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with each member
                if info.isfile() and (stream := archive.extractfile(info)):
                    with stream:
                        open_sibling = partial(companions.open, info.name)
                        yield source.member(stream, info.name, open_sibling, is_unpacked=info.issparse())
            # tarfile takes a cut between two files for the end, where a whole archive has a block of zeros.
            if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("unexpected end of data")
    except tarfile.TarError as error:
        raise TriageError(
            f"{source.name} is cut short or damaged: {cause_of(error)}. Download or copy it again."
        ) from error


class _Companions:
    """A stream cannot go back, so these files are all fetched in one extra pass, when the first is asked for."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._spool: IO[bytes] = io.BytesIO()

    def open(self, member: str, name: str) -> IO[bytes] | None:
        if not (place := self._places.get(posixpath.normpath(posixpath.join(member, "..", name)))):
            return None
        self._spool.seek(place[0])
        return io.BytesIO(self._spool.read(place[1]))

    def close(self) -> None:
        self._spool.close()

    @cached_property
    def _places(self) -> dict[str, tuple[int, int]]:
        """Each companion's offset and size in the spool."""
        import tarfile
        from tempfile import SpooledTemporaryFile

        places: dict[str, tuple[int, int]] = {}
        if self._path is None:
            return places
        self._spool = spool = SpooledTemporaryFile(16 * limits.MB)  # noqa: SIM115
        most = limits.unpacked_bytes(self._path.stat().st_size)
        # Damage is reported when the main pass reaches it.
        with suppress(Exception), tarfile.open(self._path) as archive:
            while (info := archive.next()) and max(info.offset, spool.tell()) + info.size < most:
                archive.members.clear()  # type: ignore[attr-defined]
                if info.isfile() and info.name.endswith(_COMPANIONS) and (file := archive.extractfile(info)):
                    places[posixpath.normpath(info.name)] = spool.tell(), spool.write(file.read(limits.MESSAGE_BYTES))
        return places
