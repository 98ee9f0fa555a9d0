"""Reading whatever the user points at: a file, a folder tree or an archive."""

import os
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO

from triage.errors import TriageError
from triage.formats import limits
from triage.formats.entries import AmbiguousTable, Entry, Problem, RawMail, ReadOptions, Skipped, UnknownFormat
from triage.formats.input_file import InputFile, ReadState, cause_of
from triage.formats.mail.guards import nests_too_deep
from triage.message import clean_text

_NOT_MESSAGES = "not a file of messages"
# These can look like mail: the Finder's companions, Apple Mail's attachments, Maildir's unfinished deliveries.
_LOOKALIKE = r"(^|/)(__MACOSX/|\._[^/]*$|tmp/\d{9,}\.[^/]*$)|\.mbox/.*/Attachments/|\.(msf|emlxpart)$"


class Reading(ReadState):
    """The entries of a path, streamed. Its attributes tell what has been found so far."""

    def __init__(self, path: Path, options: ReadOptions | None = None, avoid: Sequence[Path] = ()) -> None:
        super().__init__(options)
        self.path = path
        self.progress = 0.0
        self._avoid = avoid  # resolved paths that must not even be opened

    def __iter__(self) -> Generator[Entry, None, None]:
        self.progress = 0.0
        has_outcome, skipped = False, Counter[str]()
        with closing(self._entries()) as entries:
            for entry in entries:
                if isinstance(entry, Problem):
                    entry = entry._replace(text=clean_text(entry.text))
                elif isinstance(entry, Skipped):
                    entry = Skipped(entry.reason, clean_text(entry.where))
                    skipped[entry.reason] += 1
                has_outcome = has_outcome or not isinstance(entry, Skipped)
                yield entry
        self.progress = 1.0
        if not has_outcome:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
            cause = f" (skipped: {reasons})" if reasons else ""
            raise TriageError(f"There are no messages in {self.path}{cause}. Check that it is the export you meant.")

    def _entries(self) -> Generator[Entry, None, None]:
        unlisted: list[OSError] = []
        try:
            is_only_file = not self.path.is_dir()
            files = (
                [(str(self.path), self.path.stat().st_size)] if is_only_file else list(_files_in(self.path, unlisted))
            )
        except OSError as error:
            raise TriageError(_unopened(self.path, error)) from error
        yield from (Problem(_unopened(error.filename, error)) for error in unlisted)

        outer, start = _own_names(self.path), len(str(self.path / "x")) - 1

        def path_parts_of(file: str) -> tuple[str, ...]:
            return outer + Path(str(Path(file))[start:]).parts

        for file, size in files:
            self.folders.foresee(path_parts_of(file) if size else ())
        avoided_names = {path.name for path in self._avoid}
        done, total = 0, sum(size for _, size in files) or 1
        for file, size in files:
            self.unpack_budget, self.file_progress = limits.unpacked_bytes(size), None
            path = Path(file)
            if path.name in avoided_names and path.resolve() in self._avoid:
                yield Skipped(_NOT_MESSAGES, file)
                continue
            try:
                stream = path.open("rb")
            except OSError as error:
                if is_only_file:
                    raise TriageError(_unopened(path, error)) from error
                yield Problem(_unopened(path, error))
                continue
            open_sibling = partial(_open_sibling, path)
            with stream:
                source = InputFile(
                    stream,
                    file,
                    path_parts_of(file),
                    self,
                    open_sibling=open_sibling,
                    is_only_file=is_only_file,
                    path=path,
                )
                with closing(_read(source)) as entries:
                    for count, entry in enumerate(entries):
                        if size and count % 16 == 0:
                            read = stream.tell() if self.file_progress is None else self.file_progress * size
                            self.progress = max(self.progress, (done + min(read, size)) / total)
                        yield entry
            done += size


def _read(source: InputFile) -> Generator[Entry, None, None]:
    """Yield a file's entries, and those of the files in it. A failure is raised only if it leaves nothing at all."""
    from triage.formats.registry import open_reader

    if source.is_only_file or not re.search(_LOOKALIKE, "/".join(source.path_parts)):
        fatal = source.is_only_file  # until it has yielded something
        try:
            with closing(open_reader(source)) as items:
                for number, item in enumerate(items, 1):
                    if isinstance(item, RawMail) and nests_too_deep(item.raw):
                        item = Problem(limits.too_deep(f"Message {number} of {source.name}"))
                    for entry in _read(item) if isinstance(item, InputFile) else (item,):
                        fatal = False
                        yield entry
        except (TriageError, OSError) as error:
            if isinstance(error, OSError):
                source.failure = cause_of(error)
            elif source.failure:
                pass  # the stream failed first, and that is reported below
            elif fatal:
                raise
            elif isinstance(error, UnknownFormat):
                yield Skipped(_NOT_MESSAGES, source.name)
            else:
                yield Problem(
                    f"{error} Import it by itself to choose." if isinstance(error, AmbiguousTable) else str(error)
                )
        if source.failure:
            damage = f"Could not read {source.name} to its end: {source.failure}. Copy or export it again."
            if fatal:
                raise TriageError(damage)
            yield Problem(damage)
    else:
        yield Skipped(_NOT_MESSAGES, source.name)


def _files_in(folder: Path, unlisted: list[OSError]) -> Iterator[tuple[str, int]]:
    """Yield each regular file with its size, in a fixed order. Links to folders are not followed."""
    next(folder.iterdir(), None)  # a folder that cannot be listed at all is an error, not a problem on the way
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders.sort()
        for path in (Path(parent, name) for name in sorted(names)):
            try:
                if path.is_file():
                    yield str(path), path.stat().st_size
            except OSError as error:
                unlisted.append(error)


def _own_names(path: Path) -> tuple[str, ...]:
    """Return the path's name, after that of the Maildir or Apple Mail folder which holds it, if any."""
    parts = Path(os.path.abspath(path)).parts  # noqa: PTH100 (a link keeps its own name)
    for back in (1, 2):
        if len(parts) > back and parts[-back] in ("cur", "new") and (back == 1 or re.match(r"\d{9}", parts[-1])):
            return parts[-back - 1 :]
    bundles = [place for place, name in enumerate(parts[:-1]) if name.lower().endswith(".mbox")]
    return parts[bundles[-1] :] if bundles else parts[-1:]


def _open_sibling(path: Path, name: str) -> IO[bytes] | None:
    try:
        return (path.parent / name).open("rb")
    except FileNotFoundError:
        return None


def _unopened(path: Path | str, error: OSError) -> str:
    remedy = "Check its name, and that its drive is connected."
    if isinstance(error, PermissionError):
        remedy = "Copy it to a folder of your own. On a Mac, mail and messages need Full Disk Access."
    return f"Could not open {path}: {cause_of(error)}. {remedy}"
