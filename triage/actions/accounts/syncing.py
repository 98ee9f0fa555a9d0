"""Fetch what is new in the accounts, and learn from the user's moves. Nothing here changes a server."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection as Transaction

from triage.accounts.connection import Connection
from triage.accounts.errors import AccountError
from triage.actions.accounts import account as saved
from triage.actions.accounts import folders, listing, placing
from triage.actions.accounts.account import Account
from triage.actions.accounts.downloading import Downloader
from triage.actions.accounts.reconciling import Reconciler
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.formats import limits
from triage.progress import Progress, no_progress
from triage.store.accounts import accounts as stored
from triage.store.accounts import copies
from triage.store.accounts.accounts import Role, SyncedFolder

Failures = dict[int, AccountError]  # by account id


@dataclass
class Synced:
    added: int = 0
    taught: int = 0
    too_large: int = 0
    missed: int = 0
    failures: Failures = field(default_factory=dict)

    def __str__(self) -> str:
        parts = [
            f"{counted(self.added, 'new mail')}." if self.added else "No new mail.",
            f"Learned from {counted(self.taught, 'move')} of yours." * bool(self.taught),
            f"Left out {self.too_large:,} larger than {limits.MESSAGE_BYTES // limits.MB} MB." * bool(self.too_large),
            f"The server did not give {self.missed:,}; the next sync asks again." * bool(self.missed),
        ]
        return " ".join(filter(None, parts))


def sync_all(
    engine: Engine, progress: Progress = no_progress, *, rest_is_ham: bool = False, only: int | None = None
) -> Synced:
    """Sync every account. To stop it, raise Cancelled from `progress`."""
    result = Synced()

    def work(account: Account, connection: Connection) -> None:
        sync(engine, account, connection, progress, result)
        if rest_is_ham:
            _assume_ham(engine, account)

    ids = [account.id for account in saved.every(engine) if only in (None, account.id)]
    result.failures = in_each_account(engine, ids, work, progress)
    return result


def in_each_account(
    engine: Engine, account_ids: Iterable[int], work: Callable[[Account, Connection], object], progress: Progress
) -> Failures:
    """Run `work` on each account, locked and logged in. One that fails does not hold up the others."""
    failures = {}
    for account_id in account_ids:
        try:
            with saved.locked(engine, account_id, progress) as account:
                progress(f"Connecting to {account.login.server.host}", 0)
                with Connection.open(account.login) as connection:
                    work(account, connection)
        except saved.AccountRemoved:
            continue
        except AccountError as error:
            failures[account_id] = error
    return failures


def sync(engine: Engine, account: Account, connection: Connection, progress: Progress, result: Synced) -> None:
    """Sync one account, whose lock the caller holds, and add to `result`."""

    def report(activity: str, share: float) -> None:
        if engine.closing.is_set():
            raise Cancelled
        progress(activity, share)

    def settle(transaction: Transaction, message_ids: list[int]) -> None:
        result.taught += Reconciler(transaction, account.id, teaches=teaches).settle(message_ids)

    with engine.database.reading() as transaction:
        row = saved.row_of(transaction, account.id)
    known_length = saved.known_journal_length(account.login)
    teaches = known_length is not None and known_length <= row.journal_length

    # Every folder is listed before any mail is fetched, so that what arrives can be matched with what has left.
    report(f"Syncing {account.address}", 0)
    synced, all_mail = _follow_folders(engine, account, connection)
    stored_folders = [folder for folder in synced if folder.role is not Role.SENT]
    tied = [folder.name for folder in synced if folder.role is Role.CATEGORY]
    listings = [
        listing.read(connection, account, one, tied if one.name in all_mail else None) for one in stored_folders
    ]
    if any(listings):
        with saved.writing(engine, account) as transaction:
            stored.change(transaction, account.id, listings=(number := row.listings + 1))
            changed = [listing.record(transaction, account, one, number) for one in listings if one]
            settle(transaction, [message_id for ids in changed for message_id in ids])
            now_known = stored.folders(transaction, account.id)
        stored_folders = [now_known[folder.id] for folder in stored_folders]

    downloader = Downloader(engine, account, connection, stored_folders, settle, report)
    try:
        downloader.run()
    finally:
        result.added += downloader.added
    result.too_large += downloader.too_large
    result.missed += downloader.missed
    for folder in synced:
        if folder.role is Role.SENT:
            listing.read_sent(engine, account, connection, folder, report)

    length = max(row.journal_length, known_length or 0)
    with saved.writing(engine, account) as transaction:
        result.taught += Reconciler(transaction, account.id, teaches=teaches).finish()
        stored.change(transaction, account.id, synced_at=time.time(), journal_length=length)
    if length != known_length:
        saved.note_journal_length(account.login, length)


def _follow_folders(engine: Engine, account: Account, connection: Connection) -> tuple[list[SyncedFolder], set[str]]:
    """Return the folders to sync, and the name of Gmail's All Mail."""
    on_server = connection.folders()
    choice = folders.choose(engine, account, on_server, is_gmail=connection.is_gmail)
    with engine.database.reading() as transaction:
        known = stored.folders(transaction, account.id)
    if folders.differs(known, choice):
        with saved.writing(engine, account) as transaction:
            folders.follow(transaction, account, choice)
            known = stored.folders(transaction, account.id)
    all_mail = {folder.name for folder in on_server if connection.is_gmail and r"\all" in folder.flags}
    return [folder for folder in known.values() if folder.role is Role.INBOX or folder.name in choice.names], all_mail


def _assume_ham(engine: Engine, account: Account) -> None:
    """Label what is in the inbox now. Mail that comes later is not labelled, so that it can be judged."""
    with saved.writing(engine, account) as transaction:
        for folder in stored.folders(transaction, account.id).values():
            if folder.role is Role.INBOX:
                placing.rewrite(transaction, account.id, copies.assume_ham(transaction, folder.id))
