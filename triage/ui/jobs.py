"""Long jobs, such as imports and exports. They run one at a time, with their progress in the status line."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from triage.ui.session import Notice, Session
from triage.ui.status_line import StatusLine


class Jobs(QObject):
    def __init__(self, session: Session, status: StatusLine) -> None:
        super().__init__(status)
        self._session, self._status = session, status
        self._worker = session.worker()
        self._cancelled = threading.Event()
        status.cancelled.connect(self._cancelled.set)
        self._worker.failed.connect(self._end)

    def run(
        self, text: str, share: float | None, work: Callable[[], Any], done: Callable[[Any], object] | None = None
    ) -> None:
        """Without `done`, the work returns a sentence for the status line. Without a share, it cannot be cancelled."""

        def finish(result: object) -> None:
            self._end()
            done(result) if done else self._status.show_notice(Notice(str(result)))

        if not self._worker.is_busy:
            self._cancelled.clear()
            self._status.show_progress(text, share)
        self._worker.run(work, finish)

    def report(self, text: str, share: float) -> bool:
        """From within a job, show its progress and say whether to go on."""
        self._worker.post(partial(self._status.show_progress, text, share))
        return not self._cancelled.is_set()

    def _end(self) -> None:
        self._cancelled.clear()
        if not self._worker.is_busy:
            self._session.is_importing = False
            self._status.end_progress()
        self._session.refresh()
