"""Store the messages of files and folders. Each batch is committed whole, so an import can stop anywhere."""

import hashlib
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from triage.engine import feature_cache
from triage.engine.batches import Batch, Prepared, prepared
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.formats import AmbiguousTable, Columns, Problem, RawMail, Reading, Skipped
from triage.message import Label, Message, clean_text
from triage.store import messages, sources
from triage.store.database import StoreError
from triage.store.sources import Placement
from triage.store.tally import Tally

SAMPLES_PATH, SAMPLES_NAME = "samples", "Sample messages"
_MOST_PROBLEMS = 200


class Labelling(NamedTuple):
    """How an import labels what it stores."""

    use_imported_labels: bool = True
    unmarked: Label | None = None  # for those with no mark, or for all if marks are not used


class Request(NamedTuple):
    path: Path
    labelling: Labelling = Labelling()
    columns: Columns | None = None


@dataclass
class Summary:
    added: int = 0
    already_there: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    ambiguous: AmbiguousTable | None = None
    cancelled: bool = False

    def note(self, entry: Skipped | Problem) -> None:
        if isinstance(entry, Skipped):
            self.skipped[entry.reason] += 1
        elif len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(entry.text)
        else:
            self.skipped["unreadable"] += 1

    def __str__(self) -> str:
        counts = f"{self.added:,} added, {self.already_there:,} already there"
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.most_common())
        skipped = f", {self.skipped.total():,} skipped ({reasons})" if reasons else ""
        return f"{'Cancelled: ' * self.cancelled}{counts}{skipped}."


# Given the share done and the summary so far, it says whether to go on.
ProgressCallback = Callable[[float, Summary], bool]


def run(engine: Engine, requests: Iterable[Request], watch: ProgressCallback = lambda share, summary: True) -> Summary:
    summary, requests = Summary(), list(requests)

    def go_on(done: int, share: float) -> bool:
        return watch((done + share) / len(requests), summary)

    for done, request in enumerate(requests):
        path = Path(os.path.abspath(request.path))  # noqa: PTH100  (`resolve` would rename a link)
        job = _Import(engine, request.labelling, clean_text(str(path)), clean_text(path.name or str(path)), summary)
        job.run(engine.read(request.path, request.columns), partial(go_on, done))
        if summary.cancelled:
            break
    return summary


def add_samples(engine: Engine) -> Summary:
    summary = Summary()
    for resource in sorted((files("triage.resources") / "samples").iterdir(), key=str):
        if not resource.name.endswith(".md"):
            with as_file(resource) as path:
                _Import(engine, Labelling(), SAMPLES_PATH, SAMPLES_NAME, summary).run(Reading(path), lambda share: True)
    return summary


class _Import:
    """The import of one source."""

    def __init__(self, engine: Engine, labelling: Labelling, path: str, name: str, summary: Summary) -> None:
        self._engine, self._labelling, self._path, self._name, self._summary = engine, labelling, path, name, summary
        self._began, self._position = time.time(), 0
        self._undated = Tally()

    def run(self, reading: Reading, go_on: Callable[[float], bool]) -> None:
        try:
            with closing(self._undated), closing(prepared(reading, self._summary.note)) as batches:
                for batch, ready in batches:
                    self._store(batch, ready)
                    del batch  # it may hold a huge mail
                    if self._engine.closing.is_set() or not go_on(reading.progress):
                        self._summary.cancelled = True
                        return
        except StoreError:
            raise
        except TriageError as error:
            self._summary.note(Problem(str(error)))
            if isinstance(error, AmbiguousTable):
                self._summary.ambiguous = error

    def _store(self, batch: Batch, ready: Prepared) -> None:
        places, kept, identities = [], [], []
        for place, (entry, message, identity) in enumerate(zip(batch, ready.messages, ready.identities, strict=True)):
            if message.left_out:
                self._summary.note(Skipped(message.left_out))
            else:
                places.append(place)
                kept.append(message._replace(raw=entry.raw) if isinstance(entry, RawMail) else message)
                identities.append(identity if message.date or message.message_id else self._numbered(identity))
        first, self._position = self._position, self._position + len(batch)
        if not kept:
            return
        with self._engine.database.writing() as connection:
            ids, new = messages.add(connection, kept, identities)
            placed = [
                Placement(number, first + place, *self._label(message))
                for number, place, message in zip(ids, places, kept, strict=True)
            ]
            sources.place(connection, self._path, self._name, placed, self._began)
            new_ids = np.zeros(len(batch), np.int64)
            new_ids[np.array(places)[new]] = np.array(ids)[new]
            feature_cache.save(connection, new_ids, ready.features)
        self._summary.added += len(new)
        self._summary.already_there += len(kept) - len(new)

    def _numbered(self, identity: bytes) -> bytes:
        """Equal messages of one source, with no date to tell them apart, are the first, the second and so on."""
        count = self._undated.count(identity)
        return identity if count == 1 else hashlib.sha256(identity + str(count).encode()).digest()[:16]

    def _label(self, message: Message) -> tuple[Label | None, bool]:
        """Return the label to store, and whether it is only assumed."""
        use_imported_labels, unmarked = self._labelling
        return (
            (message.imported_label, False)
            if use_imported_labels and message.imported_label
            else (unmarked, use_imported_labels)
        )
