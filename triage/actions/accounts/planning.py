"""What a tidy would move, and what the provider has probably filed wrongly. This reads only the database."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection as Transaction

from triage.accounts.errors import AccountError
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.store import messages
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies
from triage.store.accounts.accounts import Role, SyncedFolder
from triage.store.bulk import Ids
from triage.store.messages import Listing


class Step(NamedTuple):
    """One mail to be moved."""

    copy_id: int
    message_id: int
    source: SyncedFolder
    target: SyncedFolder
    undoes: int | None = None  # a move of the journal

    @property
    def key(self) -> tuple[int, int, int]:
        return self.copy_id, self.source.id, self.target.id


def plan(engine: Engine, snapshot: Snapshot, account_id: int | None = None) -> list[Step]:
    """Spam leaves the inbox, by its label or else its verdict. Only the user's own label brings mail out of Junk."""
    table, steps = snapshot.table, []
    with engine.database.reading() as transaction:
        for inbox, junk in _inboxes_and_junk(transaction, account_id):
            if junk:
                steps += _steps(transaction, junk, inbox, table.ids[table.is_user_label & (table.labels < 0)])
                steps += _steps(transaction, inbox, junk, table.ids[snapshot.sorted_as > 0])
    return steps


def obstacles(engine: Engine) -> dict[int, AccountError]:
    """Say, by account, why spam has nowhere to go."""
    text = "No Junk folder was found, so no spam is moved. Choose one in the account's settings."
    with engine.database.reading() as transaction:
        return {inbox.account_id: AccountError(text) for inbox, junk in _inboxes_and_junk(transaction) if not junk}


def listings(engine: Engine, steps: Iterable[Step]) -> dict[int, Listing]:
    with engine.database.reading() as transaction:
        return messages.listings(transaction, [step.message_id for step in steps])


def _inboxes_and_junk(
    transaction: Transaction, account_id: int | None = None
) -> list[tuple[SyncedFolder, SyncedFolder | None]]:
    folders = [one for one in stored.folders(transaction, account_id).values() if one.uidvalidity is not None]
    junk = {folder.account_id: folder for folder in folders if folder.role is Role.JUNK}
    return [(folder, junk.get(folder.account_id)) for folder in folders if folder.role is Role.INBOX]


def _steps(transaction: Transaction, source: SyncedFolder, target: SyncedFolder, message_ids: Ids) -> list[Step]:
    """Move those of the messages that lie in the source, the newest first."""
    present = copies.present(transaction, [source.id])
    rows = np.flatnonzero(np.isin(present.message_ids, message_ids))
    rows = rows[np.lexsort((-present.ids[rows], -present.received[rows]))]
    pairs = zip(present.ids[rows].tolist(), present.message_ids[rows].tolist(), strict=True)
    return [Step(copy_id, message_id, source, target) for copy_id, message_id in pairs]


def probably_good(engine: Engine, snapshot: Snapshot) -> Ids:
    """Return the mail in Junk that the filter takes for good and the user has not labelled, the likeliest first."""
    table, scores = snapshot.table, snapshot.scores
    with engine.database.reading() as transaction:
        junk = [folder.id for folder in stored.folders(transaction).values() if folder.role is Role.JUNK]
        in_junk = table.mask(np.unique(copies.present(transaction, junk).message_ids))
    # A mail's own label pulls its score towards spam. The suspects are judged without it.
    looks_good = (scores.has_support & (scores.log_odds < 0)) | (table.mask(snapshot.suspects) & (table.labels > 0))
    rows = np.flatnonzero(in_junk & looks_good & ~(table.is_user_label & (table.labels != 0)))
    return table.ids[rows[np.argsort(scores.log_odds[rows], kind="stable")]]


def folder_title(folder: SyncedFolder) -> str:
    return "the inbox" if folder.role is Role.INBOX else folder.name


def described(steps: Iterable[Step]) -> str:
    """Say, for example, "3 mails to Junk and 1 mail to the inbox"."""
    counts = Counter(folder_title(step.target) for step in steps)
    *first, last = [f"{counted(count, 'mail')} to {title}" for title, count in counts.items()] or ["nothing"]
    return f"{', '.join(first)} and {last}" if first else last
