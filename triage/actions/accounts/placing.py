"""Turn where a message's copies lie into its place in the account, with the label and category that this gives it."""

import time
from collections.abc import Iterable

from sqlalchemy import Connection as Transaction

from triage.message import Label
from triage.store import places
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies
from triage.store.accounts.accounts import Role, SyncedFolder
from triage.store.accounts.copies import Copy
from triage.store.categories import filing
from triage.store.places import Origin, Place

_ROLES_IN_ORDER = list(Role)


def rewrite(transaction: Transaction, account_id: int, message_ids: Iterable[int]) -> None:
    folders = stored.folders(transaction, account_id)
    put(transaction, account_id, folders, copies_by_message(transaction, folders, message_ids))


def copies_by_message(
    transaction: Transaction, folders: dict[int, SyncedFolder], message_ids: Iterable[int]
) -> dict[int, list[Copy]]:
    groups: dict[int, list[Copy]] = {message_id: [] for message_id in message_ids}
    for copy in copies.of_messages(transaction, folders, list(groups)) if groups else ():
        groups[copy.message_id].append(copy)
    return groups


def put(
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
        _put_categories(transaction, account_id, folders, groups)


def _put_categories(
    transaction: Transaction, account_id: int, folders: dict[int, SyncedFolder], groups: dict[int, list[Copy]]
) -> None:
    ties = filing.tags(transaction, account_id)
    filed = {
        message_id: (ties[name], name)
        for message_id, group in groups.items()
        for copy in group
        if (name := folders[copy.folder_id].name) in ties and not copy.is_moved_by_triage
    }
    filing.drop_tagged(transaction, account_id, list(groups))
    filing.put_imported(transaction, account_id, filed, time.time())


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
