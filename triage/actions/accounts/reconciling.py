"""Match mail that has left one folder with mail that has come into another, and so tell who moved it.

A match that the journal accounts for is Triage's move, and teaches nothing. Any other is the user's. Mail that only
vanishes has no match, so a purge teaches nothing either.
"""

import time
from collections.abc import Callable, Iterable

from sqlalchemy import Connection as Transaction

from triage.actions.accounts import placing
from triage.message import Label
from triage.store import labels
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies, journal
from triage.store.accounts.accounts import Role, SyncedFolder
from triage.store.accounts.copies import Copy
from triage.store.accounts.journal import Move, State
from triage.store.categories import categories, filing

GRACE_SECONDS = 30  # a command may still reach the server after its sender was killed


class Reconciler:
    """One transaction's work. It `teaches` unless the journal may lack moves, as that of a restored backup does."""

    def __init__(self, transaction: Transaction, account_id: int, *, teaches: bool) -> None:
        self._transaction, self._account_id, self._teaches = transaction, account_id, teaches
        self._folders = stored.folders(transaction, account_id)
        self._open = {move.copy_id: move for move in journal.unconfirmed(transaction, self._folders)}
        self._changed_copies: list[Copy] = []
        self._merged_ids: list[int] = []
        self._changed_moves: list[Move] = []
        self._failed_moves: list[Move] = []
        self._taught: dict[int, Label] = {}
        self._filed: dict[int, int | None] = {}
        self._is_complete = False

    def settle(self, message_ids: Iterable[int]) -> int:
        """Take in the changes to these messages' copies, and count the user's moves that taught something."""
        groups = placing.copies_by_message(self._transaction, self._folders, message_ids)
        for group in groups.values():
            self._match(group)
        self._save()
        placing.put(self._transaction, self._account_id, self._folders, groups)
        return len(self._taught.keys() | self._filed.keys())

    def finish(self) -> int:
        """After a whole sync, also give up the moves that did not happen."""
        self._is_complete = True
        return self.settle(copy.message_id for copy in copies.by_id(self._transaction, list(self._open)).values())

    def _match(self, group: list[Copy]) -> None:
        rules: tuple[Callable[[Copy, Copy], bool], ...] = self._is_our_arrival, _is_back, self._has_moved
        for fits in rules if len(group) > 1 else ():
            for old in [copy for copy in group if copy.uid is None]:
                if new := next((copy for copy in group if copy.uid and fits(old, copy)), None):
                    self._merge(old, new)
                    group.remove(new)
        for copy in group:
            if move := self._open.get(copy.id):
                self._check(move, copy, group)

    def _is_our_arrival(self, old: Copy, new: Copy) -> bool:
        move = self._open.get(old.id)
        return bool(move and _could_come_of(move, new) and not self._may_still_turn_up(old))

    def _has_moved(self, old: Copy, new: Copy) -> bool:
        return new.listing > old.listing and new.received == old.received and not self._may_still_turn_up(old)

    def _may_still_turn_up(self, old: Copy) -> bool:
        """Until a renumbered folder has been read again, nothing shows whether a move out of it took place."""
        move = self._open.get(old.id)
        return bool(move and self._is_source_renumbered(move) and not self._is_complete)

    def _is_source_renumbered(self, move: Move) -> bool:
        return move.uidvalidity != self._folders[move.source_id].uidvalidity

    def _merge(self, old: Copy, new: Copy) -> None:
        """Carry the old row on, so that the journal still points at the mail."""
        if move := self._open.get(old.id):
            self._conclude(move, old, new)
        if new.folder_id != old.folder_id:
            old.is_moved_by_triage, old.is_assumed_ham = not self._teaches, False
            if self._teaches:
                self._learn(old.message_id, self._folders[old.folder_id], self._folders[new.folder_id])
        old.folder_id, old.uid, old.is_answered_or_flagged = new.folder_id, new.uid, new.is_answered_or_flagged
        old.received, old.size, old.header_hash = new.received, new.size, new.header_hash
        self._changed_copies.append(old)
        self._merged_ids.append(new.id)

    def _conclude(self, move: Move, old: Copy, new: Copy) -> None:
        is_in_source = new.folder_id == move.source_id
        if is_in_source and self._is_source_renumbered(move) and move.state != State.SENT:
            move.uidvalidity, move.original_uid = self._folders[move.source_id].uidvalidity or 0, None
            self._changed_moves.append(move)
            return
        del self._open[old.id]
        # Under a new UID in the same folder, it has been away, and the user has brought it back.
        if new.folder_id == move.target_id or is_in_source or move.state == State.SENT:
            old.folder_id, old.is_moved_by_triage = move.target_id, move.was_moved_by_triage if move.undoes else True
            move.state = State.DONE
            self._changed_moves.append(move)
        else:
            self._failed_moves.append(move)

    def _check(self, move: Move, copy: Copy, group: list[Copy]) -> None:
        """Look at a move whose mail is not known to have left."""
        taken = {self._open[one.id].duplicate_id for one in group if one is not copy and one.id in self._open}
        duplicate = next((one for one in group if _could_come_of(move, one) and one.id not in taken), None)
        if duplicate and duplicate.id != move.duplicate_id:
            move.state, move.duplicate_id, duplicate.is_moved_by_triage = State.COPIED, duplicate.id, True
            self._changed_moves.append(move)
            self._changed_copies.append(duplicate)
        elif not duplicate and copy.uid and self._is_complete:
            may_yet_happen = move.state != State.COPIED and time.time() - move.time < GRACE_SECONDS
            if not may_yet_happen:
                self._failed_moves.append(move)

    def _learn(self, message_id: int, source: SyncedFolder, target: SyncedFolder) -> None:
        if Role.JUNK in (source.role, target.role):
            self._taught[message_id] = Label.SPAM if target.role is Role.JUNK else Label.HAM
        if target.category_id or (source.category_id and target.role is Role.INBOX):
            self._filed[message_id] = target.category_id

    def _save(self) -> None:
        transaction = self._transaction
        copies.remove(transaction, self._merged_ids)
        copies.save(transaction, self._changed_copies)
        journal.save(transaction, self._changed_moves)
        journal.remove(transaction, self._failed_moves)
        undone = [move.undoes for move in self._changed_moves if move.undoes and move.state == State.DONE]
        journal.set_state(transaction, undone, State.UNDONE)
        for label in set(self._taught.values()):
            ids = [message_id for message_id, taught in self._taught.items() if taught is label]
            labels.give(transaction, ids, label, time.time(), labels.Origin.MAIL_PROGRAM)
        for category_id in set(self._filed.values()):
            if category_id is None or category_id in categories.every(transaction):
                ids = [message_id for message_id, filed in self._filed.items() if filed == category_id]
                filing.give_unless_filed_since(transaction, ids, category_id, time.time())


def _could_come_of(move: Move, copy: Copy) -> bool:
    return copy.uid is not None and copy.folder_id == move.target_id and copy.listing > move.listing


def _is_back(old: Copy, new: Copy) -> bool:
    return new.folder_id == old.folder_id and new.listing > old.listing
