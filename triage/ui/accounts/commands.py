"""All that the window can do with mail accounts, and how they stand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from triage.accounts.errors import AccountError, SignInNeeded
from triage.actions.accounts import account as saved
from triage.actions.accounts import managing, planning, syncing, tidying
from triage.actions.accounts.account import Account
from triage.actions.accounts.folders import Role
from triage.actions.accounts.managing import Added
from triage.actions.accounts.moving import Outcome
from triage.actions.accounts.planning import Step
from triage.actions.accounts.syncing import Failures, Synced
from triage.actions.accounts.watching import Event, Held, Retrying
from triage.actions.browsing import Ids
from triage.engine.snapshot import Snapshot
from triage.progress import Progress
from triage.ui.accounts.accounts_dialog import AccountsDialog
from triage.ui.accounts.activity import Activity
from triage.ui.accounts.folders_dialog import FoldersDialog
from triage.ui.accounts.moves_dialog import MovesDialog
from triage.ui.accounts.plan_dialog import PlanDialog, plan_rows
from triage.ui.accounts.sign_in_dialog import SignInDialog
from triage.ui.accounts.step_table import StepRow
from triage.ui.dialogs import boxes
from triage.ui.session import Notice, Session
from triage.ui.status_line import StatusLine

_RECOUNT_MILLISECONDS = 150
_NOTEWORTHY_RETRY_SECONDS = 10  # a line that is back at once, as after sleep, is no news
_PAUSED = "Syncing is paused. Refresh to go on."
_NO_KEYRING = "This computer has no keyring, so Triage will ask you to sign in each time that it starts."


class AccountCommands(QObject):
    changed = Signal()  # `accounts`, `problems`, `probably_good` or `to_tidy`
    added = Signal()

    def __init__(self, window: QWidget, session: Session, status: StatusLine) -> None:
        super().__init__(window)
        self._window, self._session, self._engine, self._status = window, session, session.engine, status
        self.accounts = saved.every(session.engine)
        self.problems: dict[int, str] = {}
        self.probably_good: Ids = np.zeros(0, np.int64)
        self.to_tidy = 0
        self._heard_from: set[int] = set()
        self._revision = session.snapshot.table.revision.accounts
        self._reads, self._asking = session.worker(), session.worker()
        self._recount_soon = session.timer(_RECOUNT_MILLISECONDS, self._recount)
        self._activity = Activity(self, session, status)
        self._activity.reported.connect(self._hear)
        self._activity.paused.connect(self._note_pause)
        self._activity.watch(self.accounts)
        session.changed.connect(self._follow_session)

    def close(self) -> None:
        self._activity.close()

    def add(self) -> None:
        self.sign_in(None)

    def sign_in(self, account: Account | None, reason: str | None = None) -> None:
        dialog = SignInDialog(self._parent(), self._engine, self._asking, account.login if account else None)
        dialog.saved.connect(self._take_up)
        dialog.show_error(reason)
        dialog.open()

    def manage(self) -> None:
        AccountsDialog(self._window, self).open()

    def choose_folders(self, account: Account) -> None:
        dialog = FoldersDialog(self._parent(), self._session, self._asking, account)
        dialog.saved.connect(partial(self.sync, account.id))
        dialog.open()

    def change(self, account: Account, **values: Any) -> None:
        """Change some of an account's settings."""
        engine = self._engine
        self._session.change(
            lambda: managing.change(engine, account, replace(saved.current(engine, account.id).settings, **values))
        )

    def remove(self, account: Account) -> None:
        self._session.change(partial(managing.remove, self._engine, account))

    def sync(self, only: int | None = None) -> None:
        def finish(synced: Synced) -> None:
            self._note_synced(synced.failures, only)
            if synced.added or not synced.failures:
                self._status.show_notice(Notice(str(synced), offers_review=synced.added > 0))

        if only or (self.accounts and not self._activity.is_busy):
            self._activity.run("Syncing", partial(syncing.sync_all, self._engine, only=only), finish)

    def tidy(self) -> None:
        """Sync, and show the plan."""
        engine = self._engine

        def make_plan(progress: Progress) -> tuple[list[StepRow], Failures, Failures]:
            failures = syncing.sync_all(engine, progress).failures
            progress("Working out what to move", 1)
            snapshot = engine.retrain()
            steps = [step for step in planning.plan(engine, snapshot) if step.source.account_id not in failures]
            return plan_rows(engine, snapshot, steps), failures, planning.obstacles(engine)

        def show(found: tuple[list[StepRow], Failures, Failures]) -> None:
            rows, failures, obstacles = found
            if rows:
                self._show_plan(rows)
            self._note_synced(failures)
            if rows or failures:
                return
            if without_junk := [account for account in self.accounts if account.id in obstacles]:
                self.choose_folders(without_junk[0])
            else:
                needed = self._session.snapshot.still_needed()
                detail = needed or "The inbox holds nothing that Triage is sure is spam. Review makes it surer."
                boxes.tell(self._window, "There is nothing to move", detail)

        if self.accounts:
            self._activity.run("Syncing", make_plan, show)
        else:
            self.add()

    def show_moves(self) -> None:
        dialog = MovesDialog(self._window, self._engine, self._reads)
        dialog.undo_requested.connect(self._undo)
        self._activity.job_ended.connect(dialog.reload)
        dialog.open()

    def _parent(self) -> QWidget:
        return QApplication.activeModalWidget() or self._window

    def _take_up(self, added: Added) -> None:
        account, is_new = added.account, added.account.synced_at is None
        self.sync(account.id)
        self._adopt([*(one for one in self.accounts if one.id != account.id), account])
        if is_new:
            self.added.emit()
            if not added.is_secret_saved:
                boxes.tell(self._parent(), "The password is not saved", _NO_KEYRING)
            if Role.JUNK not in added.folders.by_role or added.folders.own:
                self.choose_folders(account)

    def _show_plan(self, rows: Sequence[StepRow], warning: str = "") -> None:
        dialog = PlanDialog(self._parent(), rows, warning)
        dialog.approved.connect(self._move)
        dialog.open()

    def _move(self, steps: list[Step]) -> None:
        self._activity.run("Moving", partial(tidying.tidy, self._engine, steps), self._report_moves)

    def _undo(self, number: int, move_ids: set[int] | None) -> None:
        self._activity.run("Moving back", partial(tidying.undo, self._engine, number, move_ids), self._report_moves)

    def _report_moves(self, outcome: Outcome) -> None:
        self._say_moved(outcome)
        self._note_failures(outcome.failures)

    def _say_moved(self, outcome: Outcome) -> None:
        can_undo = outcome.moved and outcome.cause is not tidying.Cause.UNDO
        link = ("Undo", partial(self._undo, outcome.tidy, None)) if can_undo and outcome.tidy else None
        self._status.show_notice(Notice(str(outcome), link=link))

    def _note_synced(self, failures: Failures, only: int | None = None) -> None:
        """After a sync of every account, or `only` of one, those that did not fail are well again."""
        for account in self.accounts:
            if only in (None, account.id) and account.id not in failures:
                self._set_problem(account.id, None)
                self._activity.revive(account.id)
        self._note_failures(failures)

    def _note_failures(self, failures: Failures) -> None:
        for account in self.accounts:
            if error := failures.get(account.id):
                self._set_problem(account.id, str(error))
                if isinstance(error, SignInNeeded):
                    self.sign_in(account, str(error))
                else:
                    boxes.tell(self._parent(), f"There is a problem with {account.address}", str(error))

    def _hear(self, account_id: int, event: Event) -> None:
        if not (account := next((one for one in self.accounts if one.id == account_id), None)):
            return
        if isinstance(event, Retrying) and event.seconds < _NOTEWORTHY_RETRY_SECONDS:
            return
        is_first, self._heard_from = account_id not in self._heard_from, self._heard_from | {account_id}
        if isinstance(event, AccountError | Retrying):
            self._set_problem(account_id, str(event))
            # Only at the start: later on, a dialog would catch keys that were meant for the window.
            if isinstance(event, SignInNeeded) and is_first and not self._activity.is_busy:
                self.sign_in(account, str(event))
        elif isinstance(event, Synced):
            self._set_problem(account_id, None)
            if event.added or event.taught:
                self._session.refresh()
            self._recount_soon.start()
        elif isinstance(event, Held):
            engine, steps, warning = self._engine, event.steps, str(event)
            self._status.show_notice(Notice(warning, link=("Tidy", self.tidy)))
            self._reads.run(
                lambda: plan_rows(engine, engine.snapshot(), steps), lambda rows: self._show_plan(rows, warning)
            )
        else:
            self._say_moved(event)
            self._set_problem(account_id, " ".join(map(str, event.failures.values())))

    def _note_pause(self) -> None:
        self._status.show_notice(Notice(_PAUSED))
        for account in self.accounts:
            self._set_problem(account.id, _PAUSED)

    def _set_problem(self, account_id: int, text: str | None) -> None:
        if self.problems.get(account_id) != (text or None):
            self.problems = {key: one for key, one in (self.problems | {account_id: text}).items() if one}
            self.changed.emit()

    def _follow_session(self) -> None:
        revision = self._session.snapshot.table.revision.accounts
        if self.accounts or revision != self._revision:
            self._revision = revision
            self._recount_soon.start()

    def _recount(self) -> None:
        def read(snapshot: Snapshot) -> tuple[list[Account], Ids, int]:
            engine = self._engine
            return saved.every(engine), planning.probably_good(engine, snapshot), len(planning.plan(engine, snapshot))

        def adopt(found: tuple[list[Account], Ids, int]) -> None:
            accounts, self.probably_good, self.to_tidy = found
            self._adopt(accounts)

        self._reads.run(partial(read, self._session.snapshot), adopt)

    def _adopt(self, accounts: list[Account]) -> None:
        self.accounts = sorted(accounts, key=lambda account: account.id)
        self.problems = {one.id: self.problems[one.id] for one in accounts if one.id in self.problems}
        self._activity.watch(self.accounts)
        self.changed.emit()
