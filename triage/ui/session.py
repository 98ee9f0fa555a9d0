"""The open inbox as the widgets see it: the newest snapshot, and the edits that lead to the next."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from triage.actions import browsing, housekeeping
from triage.actions.browsing import Ids, View
from triage.actions.housekeeping import Source
from triage.actions.labelling import Edit, History
from triage.actions.review import review_session
from triage.actions.review.review_session import Questions, ReviewSession
from triage.actions.wording import counted
from triage.engine import search_index
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.ui.background import SerialWorker

_POLL_MILLISECONDS = 1000
_PATIENCE_SECONDS = 3

Overview = tuple[Snapshot, dict[View, int]]


class Notice(NamedTuple):
    text: str
    moved: Ids | None = None
    can_undo: bool = False
    offers_review: bool = False


class Session(QObject):
    changed = Signal()
    sources_changed = Signal()
    asking = Signal()  # the sitting has moved on, or has new questions
    learning = Signal(bool)
    notice = Signal(object)
    failed = Signal(str)

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.engine = engine
        self.history = History(engine)
        self.review_session = ReviewSession()
        self.snapshot = engine.snapshot()
        self.counts = browsing.counts(self.snapshot)
        self.sources: list[Source] = []
        self.is_importing = False
        self._workers: list[SerialWorker] = []
        self._timers: list[QTimer] = []
        self._writes, self._learning, self._watching, self._indexing = (self.worker() for _ in range(4))
        self._before_edits: Snapshot | None = None
        self._edits: list[tuple[str, Ids]] = []
        self._retrain_soon = self.timer(0, self._retrain)  # after the next message has been painted
        self._retrain_soon.start()
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._look_for_changes)
        self._poll.start()
        self._watching.failed.connect(self._poll.stop)  # say it once, not every second
        self._load_sources()

    def worker(self) -> SerialWorker:
        worker = SerialWorker(self)
        worker.failed.connect(self._report)
        self._workers.append(worker)
        return worker

    def timer(self, milliseconds: int, work: Callable[[], None]) -> QTimer:
        """Return a timer for work that is put off a moment, and still counts as unfinished."""
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(work)
        self._timers.append(timer)
        return timer

    @property
    def is_idle(self) -> bool:
        return not (any(timer.isActive() for timer in self._timers) or any(worker.is_busy for worker in self._workers))

    def close(self) -> None:
        """Save every label that was given, and drop all other work."""
        for timer in (self._poll, *self._timers):
            timer.stop()
        for worker in self._workers:
            worker.stop(finish_waiting=worker is self._writes)
        self.engine.closing.set()
        self._writes.wait()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for worker in self._workers:
            worker.wait(max(deadline - time.monotonic(), 0))
        self.engine.close()

    def edit(self, make: Callable[[], Edit]) -> None:
        self._write(lambda: self.history.record(make()))

    def undo(self) -> None:
        self._write(self.history.undo, "Undone: ", self._take_back)

    def redo(self) -> None:
        self._write(self.history.redo, "Redone: ")

    def change(self, work: Callable[[], object]) -> None:
        """Write something that is no step of the history."""
        self._writes.run(work, lambda _: self.refresh())

    def refresh(self) -> None:
        self._poll.start()
        self._watching.run(self._current, self._refreshed)

    def _refreshed(self, current: Overview) -> None:
        self._adopt(*current)
        if not self.is_importing:
            self._retrain_soon.start()

    def _look_for_changes(self) -> None:
        if not (self._watching.is_busy or self._writes.is_busy):
            known = self.snapshot
            self._watching.run(
                lambda: self.engine.has_changed_since(known), lambda has: self.refresh() if has else None
            )

    def _current(self) -> Overview:
        snapshot = self.engine.snapshot()
        return snapshot, browsing.counts(snapshot)

    def _judged(self) -> Overview:
        self.engine.train()
        return self._current()

    def _write(
        self, work: Callable[[], Edit | None], lead: str = "", then: Callable[[Edit], None] = lambda edit: None
    ) -> None:
        def written(result: tuple[Edit | None, Overview]) -> None:
            edit, current = result
            if edit is None:
                return
            said = f"{lead}{edit.description[0].lower()}{edit.description[1:]}." if lead else f"{edit.description}."
            self._before_edits = self._before_edits or self.snapshot
            self._edits.append((said, edit.ids))
            self._adopt(*current)
            then(edit)
            self.notice.emit(Notice(said, can_undo=bool(self.history.done)))
            self._retrain_soon.start()

        self._writes.run(lambda: (work(), self._current()), written)

    def _take_back(self, edit: Edit) -> None:
        self.review_session.take_back(edit.ids)
        self.asking.emit()

    def _retrain(self) -> None:
        """Labels that arrive during a retraining are all taken in by the one after it."""
        self.learning.emit(True)
        skipped = list(self.review_session.skipped)
        self._learning.run_latest(self._judged, self._retrained)
        self._learning.run(lambda: review_session.upcoming(self.engine.snapshot(), skipped), self._ask)

    def _ask(self, questions: Questions) -> None:
        self.review_session.refill(questions, self.snapshot)
        self.asking.emit()
        self.learning.emit(self._learning.is_busy)

    def _retrained(self, current: Overview) -> None:
        self._adopt(*current)
        if self._before_edits and self.snapshot.is_fresh:
            moved = self.snapshot.moved_since(self._before_edits, np.concatenate([ids for _, ids in self._edits]))
            others = counted(len(moved), "other message") if len(moved) else "No other message"
            self.notice.emit(Notice(f"{self._edits[-1][0]} {others} changed verdict.", moved, bool(self.history.done)))
            self._before_edits, self._edits = None, []
        self._index_more(not self._indexing.is_busy)

    def _adopt(self, snapshot: Snapshot, counts: dict[View, int]) -> None:
        """Lanes finish in any order, so take only what is newer."""
        earlier = self.snapshot
        self.snapshot = snapshot.merged(earlier)
        if self.snapshot is not earlier:
            self.counts = counts if self.snapshot is snapshot else browsing.counts(self.snapshot)
            if self.snapshot.table.revision.messages != earlier.table.revision.messages:
                self._load_sources()
            self.changed.emit()

    def _load_sources(self) -> None:
        def loaded(sources: list[Source]) -> None:
            self.sources = sources
            self.sources_changed.emit()

        self._watching.run(lambda: housekeeping.sources(self.engine), loaded)

    def _index_more(self, go_on: bool) -> None:
        if go_on and not self.is_importing:
            self._indexing.run(lambda: search_index.index_more(self.engine), self._index_more)

    def _report(self, text: str) -> None:
        self.learning.emit(self._learning.is_busy)
        if text:
            self.failed.emit(text)
