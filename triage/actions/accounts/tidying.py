"""Tidy the accounts, list past tidies, and take any of their moves back."""

from collections.abc import Collection
from typing import NamedTuple

from triage.accounts.connection import Connection
from triage.actions.accounts import account as saved
from triage.actions.accounts import planning, syncing
from triage.actions.accounts.account import Account
from triage.actions.accounts.moving import Mover, Outcome
from triage.actions.accounts.planning import Step
from triage.engine.core import Engine
from triage.progress import Progress, no_progress
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies, journal
from triage.store.accounts.journal import Cause as Cause
from triage.store.accounts.journal import State
from triage.store.accounts.journal import TidyRow as TidyRow


class PastMove(NamedTuple):
    id: int
    step: Step
    is_undone: bool
    is_undoable: bool

    @property
    def reversal(self) -> Step:
        return self.step._replace(source=self.step.target, target=self.step.source, undoes=self.id)


def tidy(engine: Engine, approved: Collection[Step] | None = None, progress: Progress = no_progress) -> Outcome:
    """Sync, then move what the plan says. Of a plan that the user has seen, only what still holds is moved."""
    outcome = Outcome(Cause.TIDY)

    def work(account: Account, connection: Connection) -> None:
        (mover := Mover(engine, account, connection, progress)).catch_up()
        steps = planning.plan(engine, engine.retrain(), account.id)
        if approved is not None:
            keys = {step.key for step in approved if step.source.account_id == account.id}
            steps = [step for step in steps if step.key in keys]
            outcome.overtaken += len(keys) - len(steps)
        mover.carry_out(steps, outcome)

    ids = [account.id for account in saved.every(engine)]
    if approved:
        ids = sorted({step.source.account_id for step in approved})
    failures = syncing.in_each_account(engine, ids, work, progress)
    outcome.failures |= (planning.obstacles(engine) if approved is None else {}) | failures
    return outcome


def last_tidy(engine: Engine) -> int | None:
    with engine.database.reading() as transaction:
        return journal.last_tidy(transaction)


def undo(engine: Engine, number: int, only: Collection[int] | None = None, progress: Progress = no_progress) -> Outcome:
    """Take back a tidy's moves, or `only` some of them. Mail that the user has moved since stays where it is."""
    outcome = Outcome(Cause.UNDO)

    def work(account: Account, connection: Connection) -> None:
        (mover := Mover(engine, account, connection, progress)).catch_up()
        chosen = [
            move
            for move in moves_of(engine, number)
            if move.step.source.account_id == account.id and not move.is_undone and (only is None or move.id in only)
        ]
        overtaken = [move.id for move in chosen if not move.is_undoable]
        with saved.writing(engine, account) as transaction:
            journal.set_state(transaction, overtaken, State.OVERTAKEN)
        outcome.overtaken += len(overtaken)
        mover.carry_out([move.reversal for move in chosen if move.is_undoable], outcome)

    with engine.database.reading() as transaction:
        folders = stored.folders(transaction)
        ids = sorted({folders[move.source_id].account_id for move in journal.of_tidy(transaction, number)})
    outcome.failures.update(syncing.in_each_account(engine, ids, work, progress))
    return outcome


def past_tidies(engine: Engine) -> list[TidyRow]:
    with engine.database.reading() as transaction:
        return journal.tidies(transaction)


def moves_of(engine: Engine, number: int) -> list[PastMove]:
    """Return the moves of a tidy that are known to have taken place."""
    with engine.database.reading() as transaction:
        folders = stored.folders(transaction)
        moves = [move for move in journal.of_tidy(transaction, number) if move.state in journal.FINISHED]
        undoable = journal.undoable(transaction, [move.id or 0 for move in moves])
        found = copies.by_id(transaction, [move.copy_id for move in moves])
    return [
        PastMove(
            move.id or 0,
            Step(move.copy_id, found[move.copy_id].message_id, folders[move.source_id], folders[move.target_id]),
            move.state == State.UNDONE,
            move.id in undoable,
        )
        for move in moves
    ]
