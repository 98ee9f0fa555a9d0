"""Match mail that has left one folder with mail that has come into another, and so tell who moved it.

A match that the journal accounts for is Triage's move, and teaches nothing. Any other is the user's. Mail that only
vanishes has no match, so a purge teaches nothing either.
"""

import time
from collections.abc import Callable, Iterable

from sqlalchemy import Connection as Transaction

from triage.message import Label
from triage.store import labels, places
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies, journal
from triage.store.accounts.accounts import Role, SyncedFolder
from triage.store.accounts.copies import Copy
from triage.store.accounts.journal import Move, State
from triage.store.places import Origin, Place

GRACE_SECONDS = 30  # a command may still reach the server after its sender was killed

_ROLES_IN_ORDER = list(Role)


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
        self._is_complete = False

    def settle(self, message_ids: Iterable[int]) -> int:
        """Take in the changes to these messages' copies, and count the labels that the user's moves gave."""
        groups = _copies_by_message(self._transaction, self._folders, message_ids)
        for group in groups.values():
            self._match(group)
        self._save()
        _put_places(self._transaction, self._account_id, self._folders, groups)
        return len(self._taught)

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


def write_places(transaction: Transaction, account_id: int, message_ids: Iterable[int]) -> None:
    folders = stored.folders(transaction, account_id)
    _put_places(transaction, account_id, folders, _copies_by_message(transaction, folders, message_ids))


def _could_come_of(move: Move, copy: Copy) -> bool:
    return copy.uid is not None and copy.folder_id == move.target_id and copy.listing > move.listing


def _is_back(old: Copy, new: Copy) -> bool:
    return new.folder_id == old.folder_id and new.listing > old.listing


def _copies_by_message(
    transaction: Transaction, folders: dict[int, SyncedFolder], message_ids: Iterable[int]
) -> dict[int, list[Copy]]:
    groups: dict[int, list[Copy]] = {message_id: [] for message_id in message_ids}
    for copy in copies.of_messages(transaction, folders, list(groups)) if groups else ():
        groups[copy.message_id].append(copy)
    return groups


def _put_places(
    transaction: Transaction, account_id: int, folders: dict[int, SyncedFolder], groups: dict[int, list[Copy]]
) -> None:
    """Give each message one place in the account. One that has left the server has no folder, and keeps its label."""
    found = []
    for message_id, group in groups.items():
        here = [copy for copy in group if copy.uid]
        first = min(here, key=lambda copy: _ROLES_IN_ORDER.index(folders[copy.folder_id].role), default=None)
        folder, uid = (folders[first.folder_id].name, first.uid or 0) if first else ("", 0)
        found.append(Place(message_id, folder, uid, *_label_of(group, folders)))
    if found:
        places.drop_earlier(transaction, account_id, list(groups), seen_at=0)
        places.put(transaction, account_id, found, time.time())


def _label_of(group: list[Copy], folders: dict[int, SyncedFolder]) -> tuple[Label | None, Origin]:
    junked = [copy for copy in group if folders[copy.folder_id].role is Role.JUNK]
    kept = [copy for copy in group if copy not in junked]
    for copy in kept:
        is_filed = folders[copy.folder_id].role is not Role.INBOX and not copy.is_moved_by_triage
        if is_filed or copy.is_answered_or_flagged:
            return Label.HAM, Origin.MARKED
    for copy in junked:
        is_copied_out = any(one.received == copy.received and one.listing > copy.listing for one in kept)
        if not (copy.is_moved_by_triage or is_copied_out):
            return Label.SPAM, Origin.MARKED
    return Label.HAM if any(copy.is_assumed_ham for copy in kept) else None, Origin.ASSUMED
