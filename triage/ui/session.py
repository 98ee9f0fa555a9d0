"""The open database as the widgets see it: the newest snapshot, and the edits that lead to the next."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from triage.actions import browsing, housekeeping
from triage.actions.browsing import Ids, View
from triage.actions.history import Edit, History
from triage.actions.housekeeping import Source
from triage.actions.review import review_session
from triage.actions.review.question_queue import Questions
from triage.actions.review.review_session import ReviewSession
from triage.actions.wording import counted
from triage.engine.core import Change, Engine
from triage.engine.refresher import Refresher
from triage.engine.snapshot import Snapshot
from triage.ui.background import SerialWorker

_CLOSING_SECONDS = 3
_AFFECTS_VERDICTS = Change.LABELS | Change.RULES


class Notice(NamedTuple):
    text: str
    moved: Ids | None = None
    can_undo: bool = False
    offers_review: bool = False
    link: tuple[str, Callable[[], object]] | None = None  # its text, and what it does


class Session(QObject):
    changed = Signal()
    sources_changed = Signal()
    asking = Signal()  # Review has moved on, or has new questions
    edited = Signal(object, str, object)  # an edit made, undone or redone; what was said of it; the snapshot before
    undone = Signal(object)
    learning = Signal(bool)
    notice = Signal(object)
    failed = Signal(str)

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.engine = engine
        self.review_session = ReviewSession()
        self.snapshot = engine.snapshot()
        self.counts = browsing.counts(self.snapshot)
        self.sources: list[Source] = []
        self._history = History(engine)  # touched only by jobs of `_writes`
        self._can_undo = self._is_importing = False
        self._workers: list[SerialWorker] = []
        self._timers: list[QTimer] = []
        self._writes, self._reads, self._questions = self.worker(), self.worker(), self.worker()
        self._questions_revision: object = None
        self._before_edits: Snapshot | None = None
        self._edits: list[tuple[str, Ids]] = []
        self._refresher = Refresher(engine, self._publish, lambda error: self._reads.run(partial(_raise, error)))
        self._refresh_soon = self.timer(0, self._refresher.refresh)  # after the next message has been painted
        self.refresh()
        self._load_sources()

    def worker(self) -> SerialWorker:
        worker = SerialWorker(self)
        worker.failed.connect(self._report)
        self._workers.append(worker)
        return worker

    def timer(self, milliseconds: int, work: Callable[[], None]) -> QTimer:
        """Return a single-shot timer. The session is not idle while it is active."""
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(work)
        self._timers.append(timer)
        return timer

    @property
    def is_idle(self) -> bool:
        # The refresher comes first, since it hands work to a worker before it goes idle.
        return self._refresher.is_idle and not (
            any(timer.isActive() for timer in self._timers) or any(worker.is_busy for worker in self._workers)
        )

    @property
    def is_importing(self) -> bool:
        return self._is_importing

    @is_importing.setter
    def is_importing(self, is_importing: bool) -> None:
        self._is_importing = is_importing
        self._refresher.pause(is_importing)

    def close(self) -> None:
        """Save every label that was given, and drop all other work."""
        self._refresher.stop()
        for timer in self._timers:
            timer.stop()
        for worker in self._workers:
            worker.stop(finish_waiting=worker is self._writes)
        self.engine.closing.set()
        self._writes.wait()
        deadline = time.monotonic() + _CLOSING_SECONDS
        for wait in (self._refresher.wait, *(worker.wait for worker in self._workers)):
            wait(max(deadline - time.monotonic(), 0))
        self.engine.close()

    def edit(self, make: Callable[[], Edit]) -> None:
        self._write(lambda: self._history.record(make()))

    def undo(self) -> None:
        self._write(self._history.undo, "Undone: ", self._take_back)

    def redo(self) -> None:
        self._write(self._history.redo, "Redone: ")

    def clear_history(self) -> None:
        self._can_undo = False
        self._writes.run(self._history.clear)

    def change(self, work: Callable[[], object]) -> None:
        """Write something that cannot be undone."""
        self._writes.run(work, lambda _: self.refresh())

    def refresh(self) -> None:
        self._refresh_soon.start()

    def _write(
        self, work: Callable[[], Edit | None], lead: str = "", then: Callable[[Edit], None] = lambda edit: None
    ) -> None:
        def write() -> Callable[[], None]:
            edit, snapshot = work(), self.engine.snapshot()
            return partial(written, edit, self._history.can_undo, snapshot, browsing.counts(snapshot))

        def written(edit: Edit | None, can_undo: bool, snapshot: Snapshot, counts: dict[View, int]) -> None:
            if edit is None:
                return
            said = f"{lead}{edit.description[0].lower()}{edit.description[1:]}." if lead else f"{edit.description}."
            if edit.changed & _AFFECTS_VERDICTS:
                self._before_edits = self._before_edits or self.snapshot
                self._edits.append((said, edit.ids))
            self._can_undo, before = can_undo, self.snapshot
            self._adopt(snapshot, counts)
            then(edit)
            self.notice.emit(Notice(said, can_undo=can_undo))
            self.edited.emit(edit, said, before)
            self.refresh()

        self._writes.run(write, lambda finish: finish())

    def _take_back(self, edit: Edit) -> None:
        if Change.LABELS in edit.changed:
            self.review_session.take_back(edit.ids)
            self.asking.emit()
        self.undone.emit(edit)

    def _publish(self, snapshot: Snapshot) -> None:
        """Called on the refresher's threads."""
        self._reads.run(partial(browsing.counts, snapshot), partial(self._refreshed, snapshot))

    def _refreshed(self, snapshot: Snapshot, counts: dict[View, int]) -> None:
        self._adopt(snapshot, counts)
        self.learning.emit(not (self.snapshot.is_fresh or self._is_importing))
        # While answers come faster than trainings, no snapshot is fresh, and each new model must bring questions.
        if snapshot.is_fresh or snapshot.scores_revision != self._questions_revision:
            self._questions_revision = snapshot.scores_revision
            skipped = list(self.review_session.skipped)
            self._questions.run_latest(partial(review_session.upcoming, snapshot, skipped), self._ask)
        if self._before_edits and self.snapshot.is_fresh:
            moved = self.snapshot.moved_since(self._before_edits, np.concatenate([ids for _, ids in self._edits]))
            others = counted(len(moved), "other message") if len(moved) else "No other message"
            self.notice.emit(Notice(f"{self._edits[-1][0]} {others} changed verdict.", moved, self._can_undo))
            self._before_edits, self._edits = None, []

    def _ask(self, questions: Questions) -> None:
        self.review_session.refill(questions, self.snapshot)
        self.asking.emit()

    def _adopt(self, snapshot: Snapshot, counts: dict[View, int]) -> None:
        """Threads finish in any order, so take only what is newer."""
        earlier = self.snapshot
        self.snapshot = snapshot.merged(earlier)
        if self.snapshot is not earlier:
            self.counts = counts if self.snapshot is snapshot else browsing.counts(self.snapshot)
            if self.snapshot.table.revision.changes_since(earlier.table.revision) & (Change.MESSAGES | Change.PLACES):
                self._load_sources()
            self.changed.emit()

    def _load_sources(self) -> None:
        def loaded(sources: list[Source]) -> None:
            self.sources = sources
            self.sources_changed.emit()

        self._reads.run(partial(housekeeping.sources, self.engine), loaded)

    def _report(self, text: str) -> None:
        self.learning.emit(False)
        if text:
            self.failed.emit(text)


def _raise(error: Exception) -> None:
    raise error
