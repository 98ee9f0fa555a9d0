"""Carry moves out on a server. Each is in the journal before it is sent, and a sync then confirms it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from triage.accounts.connection import BATCH_SIZE, Connection
from triage.accounts.errors import Refused
from triage.actions.accounts import account as saved
from triage.actions.accounts import planning, syncing
from triage.actions.accounts.account import Account
from triage.actions.accounts.planning import Step
from triage.actions.accounts.syncing import Failures, Synced
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.progress import Progress
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies, journal
from triage.store.accounts.journal import Cause, Move, State

_Item = TypeVar("_Item")


@dataclass
class Outcome:
    cause: Cause
    tidy: int | None = None  # its number in the journal, once it has begun a move
    moved: list[Step] = field(default_factory=list)
    unconfirmed: int = 0
    overtaken: int = 0
    failures: Failures = field(default_factory=dict)

    def __str__(self) -> str:
        parts = [
            f"Moved {'back ' * (self.cause is Cause.UNDO and bool(self.moved))}{planning.described(self.moved)}.",
            f"{counted(self.unconfirmed, 'move')} could not be confirmed." * bool(self.unconfirmed),
            f"Left {counted(self.overtaken, 'mail')} that had changed since." * bool(self.overtaken),
        ]
        return " ".join(filter(None, parts))


class Mover:
    """Works on one account, whose lock the caller holds."""

    def __init__(self, engine: Engine, account: Account, connection: Connection, progress: Progress) -> None:
        self._engine, self._account, self._connection, self._progress = engine, account, connection, progress
        self.synced = Synced()

    def catch_up(self) -> None:
        """Sync, and finish any move that was cut off half-way. Call this before steps are worked out."""
        self._sync()
        if self._connection.can_remove_originals and self._remove_leftovers():
            self._sync()

    def carry_out(self, steps: Sequence[Step], outcome: Outcome) -> None:
        if not steps:
            return
        routes = defaultdict(list)
        for step in steps:
            routes[step.source, step.target].append(step)
        begun: dict[int, Step] = {}
        try:
            try:
                for (source, target), route in routes.items():
                    self._connection.open_for_moving(source.name, source.uidvalidity or 0)
                    for batch in _batches(route):
                        self._progress(f"Moving mail to {planning.folder_title(target)}", len(begun) / len(steps))
                        self._move(batch, outcome, begun)
            except Refused as error:  # such as a full mailbox; what went before it is still confirmed
                outcome.failures[self._account.id] = error
            self._sync()
        finally:
            with self._engine.database.reading() as transaction:
                done = [move.id for move in journal.by_id(transaction, list(begun)) if move.state == State.DONE]
            outcome.moved += [begun[move_id] for move_id in done if move_id]
            outcome.unconfirmed += len(begun) - len(done)

    def _sync(self) -> None:
        syncing.sync(self._engine, self._account, self._connection, self._progress, self.synced)

    def _move(self, steps: Sequence[Step], outcome: Outcome, begun: dict[int, Step]) -> None:
        moves, uids = self._begin(steps, outcome)
        by_copy = {step.copy_id: step for step in steps}
        begun.update({move.id or 0: by_copy[move.copy_id] for move in moves})
        if moves:
            self._connection.move(uids, steps[0].target.name)
            for move in moves:
                move.state, move.original_uid = State.SENT, None
            with saved.writing(self._engine, self._account) as transaction:
                journal.save(transaction, moves)

    def _begin(self, steps: Sequence[Step], outcome: Outcome) -> tuple[list[Move], list[int]]:
        source, target, moves, uids = steps[0].source, steps[0].target, [], []
        with saved.writing(self._engine, self._account) as transaction:
            row = saved.row_of(transaction, self._account.id)
            outcome.tidy = outcome.tidy or journal.next_tidy(transaction)
            found = copies.by_id(transaction, [step.copy_id for step in steps])
            undone = {move.id: move for move in journal.by_id(transaction, [step.undoes or 0 for step in steps])}
            doubled = {
                one.copy_id for one in journal.unconfirmed(transaction, [source.id]) if one.state == State.COPIED
            }
            for step in steps:
                if (copy := found[step.copy_id]).uid and copy.id not in doubled:
                    uids.append(copy.uid)
                    moves.append(
                        Move(
                            id=None,
                            tidy=outcome.tidy,
                            time=time.time(),
                            cause=outcome.cause,
                            state=State.INTENDED,
                            copy_id=copy.id,
                            source_id=source.id,
                            target_id=target.id,
                            uidvalidity=source.uidvalidity or 0,
                            listing=row.listings,
                            was_moved_by_triage=(
                                undone[step.undoes].was_moved_by_triage if step.undoes else copy.is_moved_by_triage
                            ),
                            undoes=step.undoes,
                            original_uid=copy.uid if self._connection.moves_by_copy else None,
                        )
                    )
            journal.begin(transaction, moves)
            stored.change(transaction, self._account.id, journal_length=(length := row.journal_length + len(moves)))
        saved.note_journal_length(self._account.login, length)
        return moves, uids

    def _remove_leftovers(self) -> bool:
        """Remove the originals of moves by copy, where the sync has just seen the copy. Say whether there were any."""
        with self._engine.database.reading() as transaction:
            folders = stored.folders(transaction, self._account.id)
            doubled = [move for move in journal.unconfirmed(transaction, folders) if move.state == State.COPIED]
            marked = journal.unexpunged(transaction, folders)
            ids = [*(move.copy_id for move in doubled + marked), *(move.duplicate_id or 0 for move in doubled)]
            uid_of = {copy.id: copy.uid for copy in copies.by_id(transaction, ids).values()}
        for folder in folders.values():
            unmarked_uids = [
                uid_of[move.copy_id]
                for move in doubled
                if move.source_id == folder.id and uid_of.get(move.duplicate_id or 0)
            ]
            marked_uids = [
                move.original_uid
                for move in marked
                if (move.source_id, move.uidvalidity) == (folder.id, folder.uidvalidity) and uid_of[move.copy_id]
            ]
            for uids, are_marked in ((unmarked_uids, False), (marked_uids, True)):
                for batch in _batches(filter(None, uids)):
                    self._connection.open_for_moving(folder.name, folder.uidvalidity or 0)
                    self._connection.remove_originals(batch, are_marked=are_marked)
        if marked:
            for move in marked:
                move.original_uid = None
            with saved.writing(self._engine, self._account) as transaction:
                journal.save(transaction, marked)
        return bool(doubled)


def _batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    every = list(items)
    return (every[start : start + BATCH_SIZE] for start in range(0, len(every), BATCH_SIZE))
