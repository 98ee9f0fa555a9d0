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
from triage.store.categories import filing
from triage.store.messages import Listing

_MOST_FOLDERS_NAMED = 4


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
            steps += _filing_steps(transaction, snapshot, inbox, junk)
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
    folders = _available(transaction, account_id)
    junk = {folder.account_id: folder for folder in folders if folder.role is Role.JUNK}
    return [(folder, junk.get(folder.account_id)) for folder in folders if folder.role is Role.INBOX]


def _filing_steps(
    transaction: Transaction, snapshot: Snapshot, inbox: SyncedFolder, junk: SyncedFolder | None
) -> list[Step]:
    """File the inbox's mail whose category is sure. Only the user's own word moves mail out of a tied folder."""
    ties, table, steps = filing.tags(transaction, inbox.account_id), snapshot.table, []
    tied = [one for one in _available(transaction, inbox.account_id) if one.role is Role.CATEGORY and one.name in ties]
    if not tied:
        return []
    is_spam, scores = snapshot.sorted_as > 0, snapshot.scores
    # Filing would vouch for a forged receipt, so a guess counts only for mail that does not lean to spam.
    is_doubtful = scores.has_support & (scores.log_odds > 0) & (table.labels == 0) & (table.categories.filed <= 0)
    category_ids = np.where(is_spam | is_doubtful, 0, snapshot.categories.surely_in)
    for category_id, target in {ties[folder.name]: folder for folder in tied}.items():
        homes = [folder for folder in tied if ties[folder.name] == category_id]
        is_home = table.mask(np.unique(copies.present(transaction, [folder.id for folder in homes]).message_ids))
        belongs = (category_ids == category_id) & ~is_home
        steps += _steps(transaction, inbox, target, table.ids[belongs])
        if len(refiled := table.ids[belongs & table.categories.is_filed_by_user]):
            steps += [step for source in tied for step in _steps(transaction, source, target, refiled)]
    if junk:
        marked = table.ids[is_spam & table.is_user_label & (table.labels > 0)]
        steps += [step for source in tied for step in _steps(transaction, source, junk, marked)]
    return steps


def _available(transaction: Transaction, account_id: int | None) -> list[SyncedFolder]:
    return [folder for folder in stored.folders(transaction, account_id).values() if folder.uidvalidity is not None]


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
    suspects = table.rows(snapshot.suspects)
    suspects = suspects[table.labels[suspects] > 0]
    leaning = np.setdiff1d(np.flatnonzero(scores.has_support & (scores.log_odds < 0) & in_junk), suspects)
    rows = np.concatenate([suspects, leaning[np.argsort(scores.log_odds[leaning], kind="stable")]])
    is_open = in_junk & ~(table.is_user_label & (table.labels != 0))
    ids: Ids = table.ids[rows[is_open[rows]]]
    return ids


def folder_title(folder: SyncedFolder) -> str:
    return "the inbox" if folder.role is Role.INBOX else folder.name


def described(steps: Iterable[Step]) -> str:
    """Say, for example, "3 mails to Junk and 1 mail to the inbox"."""
    counts = Counter(folder_title(step.target) for step in steps)
    named = list(counts.items())
    if len(named) > _MOST_FOLDERS_NAMED:
        named, others = named[: _MOST_FOLDERS_NAMED - 1], named[_MOST_FOLDERS_NAMED - 1 :]
        named.append((f"{len(others)} other folders", sum(count for _, count in others)))
    *first, last = [f"{counted(count, 'mail')} to {title}" for title, count in named] or ["nothing"]
    return f"{', '.join(first)} and {last}" if first else last
