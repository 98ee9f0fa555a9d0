"""Compare a folder's UIDs with those last seen: what has left it, and what is to be downloaded."""

from collections.abc import Sequence
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from typing import NamedTuple

from sqlalchemy import Connection as Transaction

from triage.accounts.connection import BATCH_SIZE, RECIPIENTS, Connection
from triage.actions.accounts import account as saved
from triage.actions.accounts.account import Account
from triage.addresses import address_of
from triage.engine.core import Engine
from triage.message import clean_text
from triage.progress import Progress
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies
from triage.store.accounts.accounts import Role, SyncedFolder


class Listing(NamedTuple):
    folder: SyncedFolder  # as it was last seen
    uidvalidity: int
    marker: str | None
    uids: list[int]
    flagged: set[int]

    @property
    def is_renumbered(self) -> bool:
        return self.uidvalidity != self.folder.uidvalidity

    def newest(self, count: int) -> set[int]:
        """Return the newest UIDs, and however many more have come since the last listing."""
        last_uid = None if self.is_renumbered else self.folder.last_uid
        return {*self.uids[-count:], *(uid for uid in self.uids if last_uid is not None and uid > last_uid)}


def read(
    connection: Connection, account: Account, folder: SyncedFolder, other_labels: Sequence[str] | None = None
) -> Listing | None:
    """List a folder, unless it has not changed. For Gmail's All Mail, give the other labels that are synced."""
    state = connection.examine(folder.name)
    # With other settings, the same folder gives another listing.
    on_server = connection.change_marker(state)
    marker = on_server and repr((on_server, account.settings.newest, other_labels))
    if marker and (marker, state.uidvalidity) == (folder.marker, folder.uidvalidity):
        return None
    uids = (
        [] if not state.size else connection.uids() if other_labels is None else connection.archived_uids(other_labels)
    )
    flagged = connection.answered_or_flagged() if uids and folder.role in (Role.INBOX, Role.CATEGORY) else []
    return Listing(folder, state.uidvalidity, marker, uids, set(flagged))


def record(transaction: Transaction, account: Account, listing: Listing, number: int) -> list[int]:
    """Store a listing under its number, and return the messages whose copies have changed."""
    folder_id, on_server = listing.folder.id, set(listing.uids)
    known, were_flagged = copies.uids(transaction, folder_id)
    if listing.is_renumbered:
        # Mail that was already in another folder is not where these have gone.
        changed = copies.mark_gone(transaction, folder_id, known, number - 1)
        known = set()
    else:
        changed = copies.mark_gone(transaction, folder_id, known - on_server)
        known &= on_server
        changed += copies.set_flagged(transaction, folder_id, (known & listing.flagged) - were_flagged, True)
        changed += copies.set_flagged(transaction, folder_id, (known & were_flagged) - listing.flagged, False)
    copies.add_wanted(transaction, folder_id, listing.newest(account.settings.newest) - known, listing.flagged, number)
    _note_seen(transaction, listing)
    return changed


def read_sent(
    engine: Engine, account: Account, connection: Connection, folder: SyncedFolder, progress: Progress
) -> None:
    """Keep who was written to, and nothing else of the mail."""
    if not (listing := read(connection, account, folder)):
        return
    last_uid = 0 if listing.is_renumbered else folder.last_uid or 0
    uids = sorted(uid for uid in listing.newest(account.settings.newest) if uid > last_uid)
    for start in range(0, len(uids), BATCH_SIZE):
        progress(f"Reading whom {account.address} has written to", start / len(uids))
        some = uids[start : start + BATCH_SIZE]
        addresses = {one for mail in connection.fetch(some, RECIPIENTS) for one in _recipients(mail.data or b"")}
        with saved.writing(engine, account) as transaction:
            stored.add_correspondents(transaction, account.id, addresses)
            _note_seen(transaction, listing._replace(marker=None, uids=some))
    with saved.writing(engine, account) as transaction:
        _note_seen(transaction, listing)


def _note_seen(transaction: Transaction, listing: Listing) -> None:
    seen = {"uidvalidity": listing.uidvalidity, "marker": listing.marker, "last_uid": max(listing.uids, default=0)}
    stored.change_folder(transaction, listing.folder.id, **seen)


def _recipients(header: bytes) -> list[str]:
    fields = BytesHeaderParser().parsebytes(header).values()
    pairs = (pair for field in fields for pair in getaddresses([str(field)]))
    return [address_of(clean_text(address)) for _, address in pairs if "@" in address]
