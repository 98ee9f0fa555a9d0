"""Run work off the GUI thread, and hand the result or the error back to it."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from triage.errors import Cancelled, TriageError

_Result = TypeVar("_Result")


class SerialWorker(QObject):
    """Jobs that run one at a time, in order. A job touches no widget; its `done` runs on the GUI thread."""

    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: deque[tuple[Callable[[], Any], Callable[[Any], object]]] = deque()
        self._guard = threading.Condition()
        # One lasting thread, since each new one may get its own malloc arena, which is never returned.
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._unfinished = 0
        self._stopped = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._unfinished > 0

    def run(self, work: Callable[[], _Result], done: Callable[[_Result], object] = lambda result: None) -> None:
        with self._guard:
            if self._stopped:
                return
            self._jobs.append((work, done))
            self._unfinished += 1
            self._guard.notify()
            if self._thread.ident is None:
                self._thread.start()

    def run_latest(self, work: Callable[[], _Result], done: Callable[[_Result], object]) -> None:
        """Run this in place of whatever is still waiting."""
        self._drop_waiting()
        self.run(work, done)

    def post(self, call: Callable[[], object]) -> None:
        """From within a job, have something called on the GUI thread."""
        if not self._stopped:
            self._posted.emit(call)

    def stop(self, *, finish_waiting: bool = False) -> None:
        """Deliver nothing more."""
        with self._guard:
            self._stopped = True
            self._guard.notify()
            if not finish_waiting:
                self._drop_waiting()

    def wait(self, seconds: float | None = None) -> None:
        """Wait for a stopped worker to end."""
        if self._thread.is_alive():
            self._thread.join(seconds)

    def _drop_waiting(self) -> None:
        with self._guard:
            self._unfinished -= len(self._jobs)
            self._jobs.clear()

    def _work(self) -> None:
        while self._do_next():
            pass

    def _do_next(self) -> bool:
        """A separate function, so that its locals do not keep the last job and its snapshot alive."""
        with self._guard:
            self._guard.wait_for(lambda: self._jobs or self._stopped)
            if not self._jobs:
                return False
            work, done = self._jobs.popleft()
        outcome: Callable[[], object]
        try:
            outcome = partial(done, work())
        except Exception as error:
            outcome = partial(self._fail, error)
        self.post(partial(self._finish, outcome))
        return True

    def _call(self, call: Callable[[], object]) -> None:
        if not self._stopped:
            call()

    def _finish(self, outcome: Callable[[], object]) -> None:
        with self._guard:
            self._unfinished -= 1
        outcome()

    def _fail(self, error: Exception) -> None:
        self.failed.emit(str(error) if isinstance(error, TriageError) else "")
        if not isinstance(error, TriageError | Cancelled):
            raise error
