"""One open database, and the newest snapshot of it."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

import platformdirs

from triage.formats import Columns, Reading
from triage.inbox import learning
from triage.inbox.library import Library, Outdated
from triage.inbox.snapshot import Judgement, Snapshot
from triage.inbox.state import State
from triage.message import Kind
from triage.model.judge import Judge
from triage.store import numbers
from triage.store.database import Database

_Result = TypeVar("_Result")


def data_folder() -> Path:
    return Path(os.environ.get("TRIAGE_HOME") or platformdirs.user_data_path("triage", appauthor=False))


def default_path() -> Path:
    return data_folder() / "triage.db"


class Inbox:
    """Safe to share between threads. The other modules of this package act on it."""

    def __init__(self, path: Path | None = None, *, create: bool = True) -> None:
        self.database = Database(path or default_path(), create=create or path is None)
        self.path = self.database.path
        self.closing = threading.Event()
        self._looking, self._learning = threading.Lock(), threading.RLock()
        self._state: State | None = None
        self._library: Library | None = None
        self._judgement: Judgement | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closing.set()
        self.database.close()

    def read(self, path: Path, columns: Columns | None = None) -> Reading:
        """Read a file or folder, but never the database: opening and closing it would drop SQLite's locks."""
        return Reading(path, columns, avoid=self.database.files())

    def has_changed_since(self, snapshot: Snapshot) -> bool:
        with self.database.reading() as connection:
            return numbers.revision(connection) != snapshot.state.revision

    def snapshot(self) -> Snapshot:
        """Return the labels as they are now, with the last scores. This never waits for a retraining."""
        judgement = self._judgement  # taken first, so that it is never newer than the state
        with self._looking, self.database.reading() as connection:
            self._state = State.read(connection, self._state)
            return Snapshot(self._state, judgement)

    def judged(self) -> Judgement:
        """Retrain and rescore, if anything has changed."""

        def judge(state: State, library: Library) -> Judgement:
            if self._judgement is None or self._judgement.state.revision != state.revision:
                lessons = {kind: learning.teach(kind, state, library) for kind in state.kinds}
                opinions = learning.judge_all(lessons, state, library)
                suspects = learning.suspects(lessons, state, library)
                self._judgement = Judgement(state, library, lessons, opinions, suspects)
            return self._judgement

        with self._learning:
            return self.with_features(judge)

    def retrain(self) -> Snapshot:
        """Return a snapshot whose scores are those of its labels."""
        judgement = self.judged()
        return Snapshot(judgement.state, judgement)

    def judge_for(self, kind: Kind) -> Judge:
        """Return the judge of the current labels, without rescoring what is stored."""
        snapshot = self.snapshot()
        if snapshot.judgement and snapshot.is_fresh and kind in snapshot.judgement.lessons:
            return snapshot.judgement.lessons[kind].judge
        return self.with_features(lambda state, library: learning.teach(kind, state, library).judge)

    def with_features(self, work: Callable[[State, Library], _Result]) -> _Result:
        """Run `work` on the current state and its features, and again if those are removed under it."""
        while True:
            try:
                with self._learning:
                    state = self.snapshot().state
                    library = Library.open(self.database, self.closing, state.ids, state.block_numbers, self._library)
                    self._library = library
                return work(state, library)
            except Outdated:
                continue
