"""One file to be read, whether it lies on disk or inside an archive."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, TextIO

from triage.files import blaming_temporary_folder
from triage.formats import limits
from triage.formats.charsets import encoding_of, marked_encoding
from triage.formats.entries import ReadOptions, TableInfo, UnknownFormat
from triage.formats.folders import Folders

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEAD_BYTES = 65_536

Stream = IO[bytes] | io.BufferedIOBase
Opener = Callable[[str], IO[bytes] | None]


class ReadState:
    """What all the readers of one source share: the user's options, and what has been found so far."""

    def __init__(self, options: ReadOptions | None) -> None:
        self.options = options or ReadOptions()
        self.formats: list[str] = []
        self.folders = Folders(self.options.folders or {})
        self.table: TableInfo | None = None
        self.unpack_budget = 0  # bytes that the archive being read may still expand to
        self.file_progress: float | None = None  # from 0 to 1; set by readers that do not go through a file in order

    @property
    def has_junk_folder(self) -> bool:
        return self.folders.has_junk


def cause_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _encoding_of_file(file: IO[bytes]) -> str:
    """Go by the first block that is not plain ASCII, which may come long after the start."""
    blocks = iter(lambda: file.read(HEAD_BYTES) + file.readline(HEAD_BYTES), b"")
    return next((encoding_of(block) for block in blocks if not block.isascii()), "utf-8")


class InputFile(io.RawIOBase):
    """A stream that is read once, and whose start can be looked at first.

    If the underlying stream fails, this one just ends and `failure` says why. So readers keep what they have read.
    """

    def __init__(
        self,
        stream: Stream,
        name: str,
        path_parts: tuple[str, ...],
        state: ReadState,
        *,
        open_sibling: Opener,
        is_only_file: bool,
        path: Path | None = None,
        depth: int = 0,
        is_unpacked: bool = False,
    ) -> None:
        self.name = name  # for error messages
        self.path_parts = path_parts  # the names of the folders that hold it, then its own
        self.state = state
        self.open_sibling = open_sibling  # opens another file by its path from this one's folder
        self.is_only_file = is_only_file  # the user chose this very file, so failing to read it is an error
        self.path = path  # its file on disk, which may be compressed; None for a member of an archive
        self.depth = depth  # how many archives it lies in
        self.failure: str | None = None
        self._stream = stream
        self._is_unpacked = is_unpacked  # its bytes come out of a decompressor, and count towards the limit on that
        head = bytearray()
        while len(head) < HEAD_BYTES and (piece := self._pull(HEAD_BYTES)):
            head += piece
        self._unread = memoryview(head)
        self.marked_encoding = marked_encoding(bytes(head[:3]))
        self.head = bytes(head).removeprefix(BOM_UTF8)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path_parts[-1]).suffix.lower()

    @cached_property
    def head_text(self) -> str:
        """The head as text: good enough to tell a format by, whatever its encoding."""
        return self.head.decode(self.marked_encoding or "utf-8", "replace")

    @property
    def is_binary(self) -> bool:
        """A message may hold any character, but a text file does not open with control codes."""
        first_line = self.head_text[:200].partition("\n")[0]
        return len(re.findall("[\x00-\x08\x0e-\x1a]", first_line)) > 2

    def _pull(self, size: int) -> bytes:
        if self.failure:
            return b""
        try:
            # If the stream fails midway, `read` discards what it has decompressed so far; `read1` does not.
            piece: bytes = getattr(self._stream, "read1", self._stream.read)(size)
        except Exception as error:  # each decompressor has errors of its own
            self.failure = cause_of(error)
            return b""
        if self._is_unpacked:
            self.state.unpack_budget -= len(piece)
            if self.state.unpack_budget < 0:
                self.failure = limits.EXPANDS_TOO_FAR
        return piece

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        piece = self.read(len(target))
        target[: len(piece)] = piece
        return len(piece)

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return self.readall()
        if not self._unread:
            return self._pull(size)
        piece, self._unread = self._unread[:size], self._unread[size:]
        return bytes(piece)

    def chunks(self) -> Iterator[bytes]:
        return iter(lambda: self.read(limits.MB), b"")

    @contextmanager
    def seekable_file(self) -> Iterator[IO[bytes]]:
        """Give the file itself if it is on disk, else a temporary copy."""
        if not self.depth and self._stream.seekable():
            self._stream.seek(0)
            yield self._stream  # type: ignore[misc]
            return
        from tempfile import TemporaryFile

        with blaming_temporary_folder(), TemporaryFile() as copy:
            copy.writelines(self.chunks())
            copy.seek(0)
            yield copy

    @contextmanager
    def text_file(self) -> Iterator[TextIO]:
        """Give the content as text that can be read again and again, with its line ends untouched."""
        with self.seekable_file() as file:
            encoding = self.marked_encoding or _encoding_of_file(file)
            file.seek(0)
            text = io.TextIOWrapper(file, encoding, "replace", newline="")
            # Many small reads starve the GUI thread: each one restarts its wait for the GIL.
            text._CHUNK_SIZE = limits.MB  # type: ignore[attr-defined]
            try:
                yield text
            finally:
                text.detach()

    def whole(self) -> bytes | None:
        """Return all of a file that holds one message, or None if it is too large for that."""
        content = bytearray()
        for chunk in self.chunks():
            content += chunk
            if len(content) > limits.MESSAGE_BYTES:
                return None
        return bytes(content)

    def path_parts_of(self, inner: str) -> tuple[str, ...]:
        return self.path_parts + PurePosixPath(inner.replace("\\", "/")).parts

    def member(
        self, stream: Stream, inner: str, open_sibling: Opener, *, is_unpacked: bool, is_only: bool = False
    ) -> "InputFile":
        """Return a file of this archive, given its path in there."""
        name, path_parts, is_only_file = (
            f"{inner} in {self.name}",
            self.path_parts_of(inner),
            self.is_only_file and is_only,
        )
        return InputFile(
            stream,
            name,
            path_parts,
            self.state,
            open_sibling=open_sibling,
            is_only_file=is_only_file,
            depth=self.depth + 1,
            is_unpacked=is_unpacked,
        )

    def unpacked(self, stream: Stream, own_name: str) -> "InputFile":
        """Return the content of this compressed file."""
        path_parts, depth = (*self.path_parts[:-1], own_name), self.depth + 1
        return InputFile(
            stream,
            self.name,
            path_parts,
            self.state,
            open_sibling=self.open_sibling,
            is_only_file=self.is_only_file,
            path=self.path,
            depth=depth,
            is_unpacked=True,
        )

    def record_format(self, format_name: str) -> None:
        if format_name not in self.state.formats:
            self.state.formats.append(format_name)

    def unknown(self) -> UnknownFormat:
        return UnknownFormat(
            f"{self.name} is not in a format that Triage knows. It reads mailboxes (mbox, Maildir, .eml, Apple Mail, "
            "Outlook), Android and iPhone message backups, CSV files and spreadsheets, and archives of these."
        )
