"""A saved account, and the lock that lets one process at a time work on it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import orjson
from sqlalchemy import Connection as Transaction

from triage.accounts import credentials
from triage.accounts.errors import AccountError
from triage.accounts.login import Login, Server
from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.progress import Progress
from triage.store.accounts import accounts as stored
from triage.store.accounts.accounts import AccountRow

DEFAULT_NEWEST = 20_000
_LOCK_POLL_SECONDS = 0.2


class AccountRemoved(AccountError):
    def __init__(self) -> None:
        super().__init__("The account has been removed.")


@dataclass(frozen=True)
class Settings:
    newest: int = DEFAULT_NEWEST  # how many mails of each folder a first sync fetches
    moves_new_spam: bool = False  # while the window is open
    chosen_folders: dict[str, str] = field(default_factory=dict)  # by role; an empty name means none


@dataclass(frozen=True)
class Account:
    id: int  # that of its source
    login: Login
    settings: Settings
    synced_at: float | None

    @property
    def address(self) -> str:
        return self.login.address


def as_json(value: Login | Settings) -> str:
    return orjson.dumps(asdict(value)).decode()


def from_row(row: AccountRow) -> Account:
    login = orjson.loads(row.login)
    login["server"] = Server(**login["server"])
    return Account(row.id, Login(**login), Settings(**orjson.loads(row.settings)), row.synced_at)


def every(engine: Engine) -> list[Account]:
    with engine.database.reading() as transaction:
        return list(map(from_row, stored.every(transaction)))


def row_of(transaction: Transaction, account_id: int) -> AccountRow:
    if row := stored.find(transaction, account_id):
        return row
    raise AccountRemoved


def current(engine: Engine, account_id: int) -> Account:
    with engine.database.reading() as transaction:
        return from_row(row_of(transaction, account_id))


@contextmanager
def writing(engine: Engine, account: Account) -> Iterator[Transaction]:
    """Lend a transaction in which the account still exists."""
    with engine.database.writing() as transaction:
        row_of(transaction, account.id)
        yield transaction


@contextmanager
def locked(engine: Engine, account_id: int, progress: Progress) -> Iterator[Account]:
    """Wait until no other thread or process works on the account, and yield it as it then is."""
    from filelock import FileLock, Timeout

    account = current(engine, account_id)
    lock = FileLock(credentials.local_folder(account.login) / "lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(_LOCK_POLL_SECONDS)
            break
        if engine.closing.is_set():
            raise Cancelled
        progress(f"Waiting for another sync of {account.address}", 0)
    try:
        yield current(engine, account_id)
    finally:
        lock.release()


def known_journal_length(login: Login) -> int | None:
    """Return how many moves this computer has begun on the account. A database that knows fewer is an old backup."""
    try:
        return int(_journal_length_file(login).read_text())
    except (FileNotFoundError, ValueError):
        return None


def note_journal_length(login: Login, length: int) -> None:
    draft = (path := _journal_length_file(login)).with_suffix(".new")
    draft.write_text(str(length))
    draft.replace(path)


def _journal_length_file(login: Login) -> Path:
    return credentials.local_folder(login) / "journal-length"
