"""Keep an account in sync, and move spam as it arrives if the user has asked for that."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from triage.accounts.connection import INBOX, Connection
from triage.accounts.errors import AccountError, Disconnected, Refused, Throttled
from triage.actions.accounts import account as saved
from triage.actions.accounts import planning, syncing
from triage.actions.accounts.account import Account
from triage.actions.accounts.moving import Mover, Outcome
from triage.actions.accounts.planning import Step
from triage.actions.accounts.syncing import Synced
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.progress import Progress, no_progress
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies, journal
from triage.store.accounts.accounts import Role
from triage.store.accounts.journal import Cause

ROUND_SECONDS = 120  # only the inbox sends news, and an IDLE that is left too long can die without a sign
RETRY_SECONDS = (1, 5, 15, 60, 300)
_SECONDS_BETWEEN_PASSES = 0.5
# A pass may always move this many mails, or else this many days' worth of Junk, going by the last month.
_ALWAYS_USUAL, _USUAL_DAYS, _MONTH_DAYS = 25, 3, 30


class Held(NamedTuple):
    """A pass would have moved far more than usual, and moved nothing."""

    steps: list[Step]

    def __str__(self) -> str:
        return (
            f"{counted(len(self.steps), 'new mail')} look like spam, which is far more than usual. They were not "
            "moved, and no more will be until you have tidied."
        )


class Retrying(NamedTuple):
    error: AccountError
    seconds: float

    def __str__(self) -> str:
        return f"{self.error} Trying again in {self.seconds:.0f} s."


# After an AccountError the watcher has stopped.
Event = Synced | Outcome | Held | Retrying | AccountError


class _Mark(NamedTuple):
    """Where the account stood, so that later arrivals can be told from older mail that only now comes into view."""

    last_copy_id: int
    received: int


class _Hold(NamedTuple):
    """It lasts until the user has tidied, or has dealt with all of these copies in some other way."""

    next_tidy: int
    copy_ids: set[int]


class Watcher:
    """`moves_spam` says for the account whether to; it is asked at each pass. The callbacks run on `run`'s thread."""

    def __init__(
        self,
        engine: Engine,
        account_id: int,
        moves_spam: Callable[[Account], bool],
        on_event: Callable[[Event], object],
        progress: Progress = no_progress,
    ) -> None:
        self._engine, self._account_id = engine, account_id
        self._moves_spam, self._on_event, self._on_progress = moves_spam, on_event, progress
        self._stopped, self._woken = threading.Event(), threading.Event()
        self._mark: _Mark | None = None
        self._hold: _Hold | None = None
        self._failures = 0

    def stop(self) -> None:
        self._stopped.set()
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def run(self) -> None:
        while not self._is_stopped():
            try:
                with Connection.open(saved.current(self._engine, self._account_id).login) as connection:
                    self._watch(connection)
            except (Cancelled, saved.AccountRemoved):
                return
            except (Disconnected, Refused) as error:
                seconds = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
                pause = max(seconds, error.seconds) if isinstance(error, Throttled) else seconds
                self._failures += 1
                self._on_event(Retrying(error, pause))
                self._rest(pause)
            except AccountError as error:
                self._on_event(error)
                return

    def _watch(self, connection: Connection) -> None:
        while not self._is_stopped():
            before, began = connection.examine(INBOX), time.monotonic()
            if not self._pass(connection):
                return
            if connection.examine(INBOX) == before:  # what came during the pass would bring no news
                connection.wait_for_news(ROUND_SECONDS, self._is_stopped)
            self._failures = 0
            self._rest(began + _SECONDS_BETWEEN_PASSES - time.monotonic())

    def _is_stopped(self) -> bool:
        return self._stopped.is_set() or self._engine.closing.is_set()

    def _progress(self, activity: str, share: float) -> None:
        if self._is_stopped():
            raise Cancelled
        self._on_progress(activity, share)

    def _rest(self, seconds: float) -> None:
        until = time.time() + seconds  # by the wall clock, so that waking from sleep ends it
        self._woken.clear()
        while not self._is_stopped() and (left := until - time.time()) > 0:
            if self._woken.wait(min(left, 1)):
                return

    def _pass(self, connection: Connection) -> bool:
        """Sync, and perhaps move. Return false if the account's login has changed."""
        with saved.locked(self._engine, self._account_id, self._progress) as account:
            if account.login != connection.login:
                return False
            began, mover = int(time.time()), Mover(self._engine, account, connection, self._progress)
            if moves_spam := self._moves_spam(account):
                mover.catch_up()
            else:
                syncing.sync(self._engine, account, connection, self._progress, mover.synced)
            self._on_event(replace(mover.synced))
            with self._engine.database.reading() as transaction:
                last_copy_id, received = copies.newest(transaction, stored.folders(transaction, account.id))
            if self._mark and moves_spam:
                self._move_new_spam(account, mover, self._mark)
            # The server's clock is trusted unless it is ahead of ours: a mail can claim to be from the future.
            self._mark = _Mark(last_copy_id, self._mark.received if self._mark else min(received, began))
        return True

    def _move_new_spam(self, account: Account, mover: Mover, mark: _Mark) -> None:
        with self._engine.database.reading() as transaction:
            folders = stored.folders(transaction, account.id).values()
            inbox, junk = ([one.id for one in folders if one.role is role] for role in (Role.INBOX, Role.JUNK))
            new = copies.present(transaction, inbox, mark.last_copy_id)
            is_from_stranger = ~np.isin(new.message_ids, stored.from_correspondents(transaction, new.message_ids))
            candidates = set(new.ids[is_from_stranger & (new.received >= mark.received)].tolist())
            if not candidates:
                return
            in_a_month = np.sum(copies.present(transaction, junk).received > time.time() - _MONTH_DAYS * 86400)
            next_tidy = journal.next_tidy(transaction)
        plan = planning.plan(self._engine, self._engine.retrain(), account.id)
        spam = {step.copy_id: step for step in plan if step.target.role is Role.JUNK}
        if self._hold and self._hold.next_tidy == next_tidy and not self._hold.copy_ids.isdisjoint(spam):
            return
        self._hold, steps = None, [step for copy_id, step in spam.items() if copy_id in candidates]
        if len(steps) > max(_ALWAYS_USUAL, in_a_month / _MONTH_DAYS * _USUAL_DAYS):
            self._hold = _Hold(next_tidy, candidates & spam.keys())
            self._on_event(Held(steps))
        elif steps:
            mover.carry_out(steps, outcome := Outcome(Cause.WATCHER))
            self._on_event(outcome)


class Watchers:
    """A thread for each account. The callbacks get the account's id, and run on its thread."""

    def __init__(
        self,
        engine: Engine,
        moves_spam: Callable[[Account], bool],
        on_event: Callable[[int, Event], object],
        on_crash: Callable[[Exception], object],
        progress: Progress = no_progress,
    ) -> None:
        self._engine, self._moves_spam, self._progress = engine, moves_spam, progress
        self._on_event, self._on_crash = on_event, on_crash
        self._started: dict[int, tuple[Watcher, threading.Thread]] = {}

    @property
    def is_running(self) -> bool:
        return any(thread.is_alive() for _, thread in self._started.values())

    def watch(self, accounts: Iterable[Account], *, starts_new: bool = True) -> None:
        """Watch these accounts and no others. A watcher that has given up stays so until `revive`."""
        ids = {account.id for account in accounts}
        for account_id in self._started.keys() - ids:
            self._started.pop(account_id)[0].stop()
        for account_id in ids - self._started.keys() if starts_new else ():
            self._start(account_id)

    def revive(self, account_id: int) -> None:
        """Have a watcher try again now, if it has given up or is waiting to."""
        if account_id in self._started:
            watcher, thread = self._started[account_id]
            if thread.is_alive():
                watcher.wake()
            else:
                self._start(account_id)

    def _start(self, account_id: int) -> None:
        on_event = partial(self._on_event, account_id)
        watcher = Watcher(self._engine, account_id, self._moves_spam, on_event, self._progress)
        self._started[account_id] = (
            watcher,
            (thread := threading.Thread(target=self._run, args=(watcher,), daemon=True)),
        )
        thread.start()

    def stop(self, seconds: float) -> None:
        """Stop them all, and wait a little. One that the server keeps waiting is safe to leave behind."""
        started, self._started, deadline = self._started.values(), {}, time.monotonic() + seconds
        for watcher, _ in started:
            watcher.stop()
        for _, thread in started:
            thread.join(max(deadline - time.monotonic(), 0))

    def _run(self, watcher: Watcher) -> None:
        try:
            watcher.run()
        except Exception as error:
            self._on_crash(error)
