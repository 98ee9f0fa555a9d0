"""Zip archives, member by member."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import IO, TYPE_CHECKING

from triage.errors import TriageError
from triage.formats import limits, unreadable
from triage.formats.entries import Entry, Problem
from triage.formats.input_file import InputFile, cause_of
from triage.formats.tables import sheet_sizes, spreadsheet

if TYPE_CHECKING:
    from zipfile import ZipFile


def recognises(source: InputFile) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read(source: InputFile) -> Iterator[Entry | InputFile]:
    import zlib
    from zipfile import BadZipFile, ZipFile

    errors = (BadZipFile, NotImplementedError, RuntimeError, ValueError, OSError, EOFError, zlib.error)
    with source.seekable_file() as file:
        try:
            archive = ZipFile(file)
            if is_workbook := spreadsheet.is_workbook(archive):
                sheet_sizes.refuse_oversized(source.name, archive)
        except errors as error:
            raise TriageError(f"{source.name} is an incomplete or damaged zip. Download or copy it again.") from error
        if is_workbook:
            yield from spreadsheet.entries(source, file)
            return
        members = [info for info in archive.infolist() if info.filename and not info.is_dir()]
        unreadable.refuse_zip(source, [info.filename for info in members])
        source.record_format("zip")
        for info in members:
            if info.file_size:
                source.state.folders.foresee(source.path_parts_of(info.filename))
        is_only = sum(not info.filename.startswith("__MACOSX/") for info in members) == 1
        for info in members:
            name = f"{info.filename} in {source.name}"
            if info.flag_bits & 1:
                raise TriageError(f"{source.name} is protected by a password. Unpack it, and import the folder.")
            if info.file_size > limits.unpacked_bytes(info.compress_size):
                yield Problem(f"{name} was left out: {limits.EXPANDS_TOO_FAR}. If you trust it, unpack it first.")
                continue
            try:
                stream = archive.open(info)
            except errors as error:
                yield Problem(f"Could not unpack {name}: {cause_of(error)}. Unpack the zip, and import the folder.")
                continue
            with stream:
                open_sibling = partial(_open_sibling, archive, info.filename)
                is_alone = is_only and not info.filename.startswith("__MACOSX/")
                yield source.member(stream, info.filename, open_sibling, is_unpacked=True, is_only=is_alone)


def _open_sibling(archive: "ZipFile", member: str, name: str) -> IO[bytes] | None:
    from zipfile import BadZipFile

    try:
        return archive.open(posixpath.normpath(posixpath.join(member, "..", name)))
    except (KeyError, BadZipFile, NotImplementedError, RuntimeError):
        return None
