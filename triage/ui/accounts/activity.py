"""What goes on with the accounts in the background: the user's jobs, one at a time, and the watchers."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from triage.actions.accounts.account import Account
from triage.actions.accounts.watching import Event, Watchers
from triage.errors import Cancelled
from triage.progress import Progress
from triage.ui.session import Session
from triage.ui.status_line import StatusLine

_QUIET_MILLISECONDS = 1500  # a watcher's pass shows in the status line only if it takes longer
_CLOSING_SECONDS = 1

_Result = TypeVar("_Result")


class Activity(QObject):
    reported = Signal(int, object)  # an account's id, and its watcher's event
    paused = Signal()
    job_ended = Signal()

    def __init__(self, parent: QObject, session: Session, status: StatusLine) -> None:
        super().__init__(parent)
        self._session, self._status = session, status
        self._jobs, self._mailbox = session.worker(), session.worker()
        self._cancelled = threading.Event()
        self._accounts: Sequence[Account] = ()
        self._is_paused = self._shows_pass = False
        self._latest = "", 0.0
        self._slow_pass = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._slow_pass.timeout.connect(self._show_pass)
        post = self._mailbox.post
        self._watchers = Watchers(
            session.engine,
            lambda account: account.settings.moves_new_spam,
            lambda account_id, event: post(partial(self._report, account_id, event)),
            lambda error: self._mailbox.run(partial(_raise, error)),
            lambda *progress: post(partial(self._note_pass, *progress)),
        )
        self._jobs.failed.connect(self._end_job)
        self._mailbox.failed.connect(self._end_pass)
        status.cancelled.connect(self._cancel)

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_busy

    def watch(self, accounts: Sequence[Account]) -> None:
        self._accounts = accounts
        self._watchers.watch(() if self._is_paused else accounts, starts_new=not self.is_busy)
        if not accounts:
            self._end_pass()

    def run(self, text: str, work: Callable[[Progress], _Result], done: Callable[[_Result], object]) -> None:
        """Run a job that the user asked for, which also ends a pause."""

        def progress(activity: str, share: float) -> None:
            if self._cancelled.is_set():
                raise Cancelled
            self._jobs.post(partial(self._status.show_progress, activity, share))

        def finish(result: _Result) -> None:
            self._end_job()
            done(result)

        self._is_paused = False
        self._status.show_progress(text, 0)
        self._jobs.run(partial(work, progress), finish)

    def revive(self, account_id: int) -> None:
        self._watchers.revive(account_id)

    def close(self) -> None:
        self._cancelled.set()
        self._is_paused = True
        self._slow_pass.stop()
        self._watchers.stop(_CLOSING_SECONDS)

    def _cancel(self) -> None:
        if self.is_busy:
            self._cancelled.set()
        # A watcher would only take the cancelled download up again.
        if self._shows_pass or (self.is_busy and not all(account.synced_at for account in self._accounts)):
            self._is_paused = True
            self.watch(self._accounts)
            self._end_pass()
            self.paused.emit()

    def _end_job(self) -> None:
        if not self.is_busy:
            self._cancelled.clear()
            self._status.end_progress()
        self.watch(self._accounts)
        self._session.refresh()
        self.job_ended.emit()

    def _note_pass(self, activity: str, share: float) -> None:
        self._latest = activity, share
        if self._is_paused or self.is_busy or not self._accounts:
            return
        if self._shows_pass:
            self._show_pass()
        elif not self._slow_pass.isActive():
            self._slow_pass.start()

    def _show_pass(self) -> None:
        if not (self.is_busy or self._session.is_importing):
            self._shows_pass = True
            self._status.show_progress(*self._latest)

    def _end_pass(self) -> None:
        self._slow_pass.stop()
        if self._shows_pass and not (self.is_busy or self._session.is_importing):
            self._status.end_progress()
        self._shows_pass = False

    def _report(self, account_id: int, event: Event) -> None:
        self._end_pass()
        self.reported.emit(account_id, event)


def _raise(error: Exception) -> None:
    raise error
