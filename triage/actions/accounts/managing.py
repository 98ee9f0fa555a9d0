"""Add, change and remove accounts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from triage.accounts import credentials, providers
from triage.accounts.connection import INBOX, Connection
from triage.accounts.errors import AccountError, SignInNeeded
from triage.accounts.login import Login
from triage.actions.accounts import account as saved
from triage.actions.accounts import folders
from triage.actions.accounts.account import Account, Settings
from triage.actions.accounts.folders import FolderChoice
from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.progress import no_progress
from triage.store import places, sources
from triage.store.accounts import accounts as stored
from triage.store.categories import categories


class Added(NamedTuple):
    account: Account
    folders: FolderChoice
    is_secret_saved: bool  # false where there is no keyring


def find(engine: Engine, address: str) -> Account | None:
    return next((account for account in saved.every(engine) if account.address == address), None)


def named(engine: Engine, address: str) -> Account:
    if account := find(engine, address.strip().lower()):
        return account
    raise AccountError(f"There is no account {address}.")


def check_takes_passwords(login: Login) -> None:
    provider = providers.of_server(login.server)
    if provider and not (provider.takes_passwords or login.oauth_provider):
        raise AccountError(provider.advice)


def add(
    engine: Engine,
    login: Login,
    secret: str | None = None,
    password_command: str | None = None,
    settings: Settings | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Added:
    """Log in once, then save the account. For a known address, replace its login and keep all else."""
    check_takes_passwords(login)
    if earlier := find(engine, login.address):
        login = replace(login, key=earlier.login.key)
    settings = settings or (earlier.settings if earlier else Settings())
    if not (secret := credentials.run_password_command(password_command) if password_command else secret):
        raise SignInNeeded("The password is empty.")
    with Connection.open(login, secret) as connection:
        on_server = connection.folders()
    folders.check_usable(settings, [folder.name for folder in on_server if folder.name != INBOX])
    if is_cancelled():
        raise Cancelled
    # The secret is saved first, so that a watcher never meets the account without it.
    credentials.set_password_command(login, password_command)
    is_saved = bool(password_command) or credentials.remember(login, connection.secret)
    try:
        account_id = _replace_login(engine, earlier, login, settings) if earlier else _insert(engine, login, settings)
    except BaseException:
        if not earlier:
            credentials.forget(login)
        raise
    account = saved.current(engine, account_id)
    return Added(account, folders.choose(engine, account, on_server, is_gmail=connection.is_gmail), is_saved)


def folder_choice(engine: Engine, account: Account) -> FolderChoice:
    """Ask the server for its folders."""
    with Connection.open(account.login) as connection:
        return folders.choose(engine, account, connection.folders(), is_gmail=connection.is_gmail)


def change(engine: Engine, account: Account, settings: Settings) -> None:
    """Save settings, which the next sync follows."""
    with saved.writing(engine, account) as transaction:
        stored.change(transaction, account.id, settings=saved.as_json(settings))


def choose_folders(
    engine: Engine, account: Account, choice: FolderChoice, settings: Settings, ties: Mapping[str, str | None]
) -> None:
    """Save settings, and tie folders to the categories of these names, which are made if need be. None unties."""
    found = {role.value: name for role, name in choice.by_role.items() if role in folders.CHOOSABLE_ROLES}
    tied = [folder for folder, name in ties.items() if name]
    folders.check_usable(replace(settings, chosen_folders=found | settings.chosen_folders), choice.names, tied)
    with saved.writing(engine, account) as transaction:
        ids = {folder: categories.find_or_add(transaction, name).id if name else None for folder, name in ties.items()}
        stored.tie(transaction, account.id, ids)
        stored.change(transaction, account.id, settings=saved.as_json(settings))


def remove(engine: Engine, account: Account) -> None:
    """Forget an account and its secret. Its messages and their labels stay, until its source is removed."""
    credentials.forget(account.login)
    with engine.database.writing() as transaction:
        places.mark_unseen_absent(transaction, account.id, seen_at=0)
        stored.remove(transaction, account.id)
    engine.database.forget_deleted()


def forget_secrets(engine: Engine, source_id: int | None = None) -> None:
    """Call this before a source is removed, or with no id before all are."""
    for account in saved.every(engine):
        if source_id in (None, account.id):
            credentials.forget(account.login)


def _insert(engine: Engine, login: Login, settings: Settings) -> int:
    saved.note_journal_length(login, 0)
    with engine.database.writing() as transaction:
        source_id = sources.find_or_add(transaction, f"imap:{login.address}", login.address)
        if stored.find(transaction, source_id):
            raise AccountError(f"{login.address} has just been added by another Triage.")
        stored.add(transaction, source_id, saved.as_json(login), saved.as_json(settings))
    return source_id


def _replace_login(engine: Engine, account: Account, login: Login, settings: Settings) -> int:
    with saved.locked(engine, account.id, no_progress), saved.writing(engine, account) as transaction:
        stored.change(transaction, account.id, login=saved.as_json(login), settings=saved.as_json(settings))
        if (login.server.host, login.user) != (account.login.server.host, account.login.user):
            for folder_id in stored.folders(transaction, account.id):  # another mailbox may use the same UIDVALIDITY
                stored.change_folder(transaction, folder_id, uidvalidity=None)
    return account.id
