"""Store the messages of files and folders. Each batch is committed whole, so an import can stop anywhere."""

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

import orjson
from sqlalchemy import Connection

from triage import identity
from triage.actions.categories.importing import Filer, Filing
from triage.engine.batches import Prepared, prepared
from triage.engine.core import Engine
from triage.engine.storing import store_batch
from triage.errors import TriageError
from triage.files import last_modified
from triage.formats import AmbiguousTable, Problem, ReadOptions, Skipped
from triage.identity import Repeats
from triage.message import Label, Message, clean_text
from triage.store import places, sources
from triage.store.failures import StoreError
from triage.store.places import Origin, Place
from triage.store.sources import Source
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
    columns: ReadOptions | None = None
    is_refresh: bool = False  # then the labels that the user chose for an earlier import stay
    filing: Filing = Filing()


@dataclass
class Summary:
    added: int = 0
    already_there: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    more_problems: int = 0  # past the most that are kept
    ambiguous: AmbiguousTable | None = None
    cancelled: bool = False

    def note(self, entry: Skipped | Problem) -> None:
        if isinstance(entry, Skipped):
            self.skipped[entry.reason] += 1
        elif len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(entry.text)
        else:
            self.more_problems += 1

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
        job = _Import(engine, request, clean_text(str(path)), clean_text(path.name or str(path)), summary)
        job.run(partial(go_on, done))
        if summary.cancelled:
            break
    return summary


def add_samples(engine: Engine) -> Summary:
    summary = Summary()
    for resource in sorted((files("triage.resources") / "samples").iterdir(), key=str):
        if not resource.name.endswith(".md"):
            with as_file(resource) as path:
                _Import(engine, Request(path), SAMPLES_PATH, SAMPLES_NAME, summary).run(lambda share: True)
    return summary


def changed_sources(engine: Engine) -> list[Source]:
    """List the imported files and folders that have changed since they were last read to their end."""
    with engine.database.reading() as connection:
        imported = sources.every(connection)
    return [one for one in imported if one.modified_at is not None and last_modified(Path(one.path)) > one.modified_at]


def refresh_requests(changed: Iterable[Source], rest: Label | None = None) -> list[Request]:
    """Read sources as they were read before. A label that was chosen for all of one is not extended to new messages."""
    requests = []
    for source in changed:
        use_imported_labels, columns = orjson.loads(source.options) if source.options else (True, None)
        labelling = Labelling(use_imported_labels, rest)
        requests.append(Request(Path(source.path), labelling, columns and ReadOptions(*columns), is_refresh=True))
    return requests


def refresh(
    engine: Engine, rest: Label | None = None, watch: ProgressCallback = lambda share, summary: True
) -> Summary:
    return run(engine, refresh_requests(changed_sources(engine), rest), watch)


class _Import:
    """One pass over one source."""

    def __init__(self, engine: Engine, request: Request, path: str, name: str, summary: Summary) -> None:
        self._engine, self._request, self._path, self._name, self._summary = engine, request, path, name, summary
        self._began, self._position = time.time(), 0
        self._filer = Filer(engine, path, request.filing, summary.note)
        self._tally = Tally()
        with engine.database.reading() as connection:
            self._is_known = sources.find(connection, path) is not None

    def run(self, go_on: Callable[[float], bool]) -> None:
        modified_at, problems = last_modified(self._request.path), len(self._summary.problems)
        reading = self._engine.read(self._request.path, self._request.columns)
        try:
            with closing(self._tally), closing(prepared(reading, self._filer.note)) as batches:
                for batch in batches:
                    self._store(batch)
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
            return
        with self._engine.database.writing() as connection:
            if self._path != SAMPLES_PATH and (source_id := sources.find(connection, self._path)):
                self._record(connection, source_id, modified_at)
                if self._is_known and len(self._summary.problems) == problems:
                    places.mark_unseen_absent(connection, source_id, self._began)

    def _record(self, connection: Connection, source_id: int, modified_at: float) -> None:
        if self._path != SAMPLES_PATH:
            columns = self._request.columns
            options = orjson.dumps([self._request.labelling.use_imported_labels, columns and list(columns)])
            sources.record_import(connection, source_id, options.decode(), modified_at)

    def _store(self, batch: Prepared) -> None:
        first, self._position = self._position, self._position + len(batch.messages)
        self._summary.skipped.update(message.left_out for message in batch.messages if message.left_out)
        if all(message.left_out for message in batch.messages):
            return
        self._number_repeats(batch)
        with self._engine.database.writing() as connection:
            source_id = sources.find_or_add(connection, self._path, self._name)
            self._record(connection, source_id, 0)  # so that an interrupted import is offered for a refresh
            ids, added = store_batch(connection, batch, source_id if self._is_known else None)
            earlier = places.drop_earlier(connection, source_id, ids, self._began) if added < len(ids) else []
            choices = {place.message_id: place for place in earlier if place.origin is not Origin.MARKED}
            found = [
                Place(message_id, message.folder or "", position, *self._label(message, choices.get(message_id)))
                for position, (message_id, message) in enumerate(zip(ids, batch.messages, strict=True), first)
                if message_id
            ]
            places.put(connection, source_id, found, self._began)
            self._filer.file(connection, source_id, ids, batch.messages)
        self._summary.added += added
        self._summary.already_there += len(found) - added

    def _number_repeats(self, batch: Prepared) -> None:
        """Equal messages with no precise date to tell them apart are the first, the second and so on."""
        keys = {
            index: hash((message.identity, message.table if repeats is Repeats.IN_TABLE else None))
            for index, (message, repeats) in enumerate(zip(batch.messages, batch.repeats, strict=True))
            if repeats is not Repeats.NEVER and not message.left_out
        }
        for index, occurrence in zip(keys, self._tally.count(list(keys.values())), strict=True):
            message = batch.messages[index]
            if occurrence > 1 and message.identity:
                batch.messages[index] = message._replace(identity=identity.numbered(message.identity, occurrence))

    def _label(self, message: Message, choice: Place | None) -> tuple[Label | None, Origin]:
        """Return the label to store. `choice` is the message's earlier place, if the user chose its label there."""
        use_imported_labels, unmarked = self._request.labelling
        if choice and choice.origin is Origin.CHOSEN and self._request.is_refresh:
            return choice.label, choice.origin
        if not use_imported_labels:
            return unmarked, Origin.CHOSEN
        if message.imported_label:
            return message.imported_label, Origin.MARKED
        if choice and not unmarked:
            return choice.label, choice.origin
        return unmarked, Origin.ASSUMED
