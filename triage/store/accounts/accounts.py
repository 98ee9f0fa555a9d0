"""The accounts, their folders, and the people whom their user has written to."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from triage.store import meta
from triage.store.accounts.schema import account_folders, accounts, correspondents
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns
from triage.store.categories.schema import source_tags
from triage.store.meta import Change
from triage.store.schema import messages


class Role(StrEnum):
    INBOX = "inbox"
    JUNK = "junk"
    ARCHIVE = "archive"
    SENT = "sent"
    CATEGORY = "category"


class AccountRow(NamedTuple):
    id: int
    login: str
    settings: str
    listings: int
    journal_length: int
    synced_at: float | None


class SyncedFolder(NamedTuple):
    id: int
    account_id: int
    name: str
    role: Role
    category_id: int | None
    uidvalidity: int | None
    last_uid: int | None
    marker: str | None


def every(connection: Connection) -> list[AccountRow]:
    return [AccountRow(*row) for row in connection.execute(select(accounts).order_by(accounts.c.id))]


def find(connection: Connection, account_id: int) -> AccountRow | None:
    return next((row for row in every(connection) if row.id == account_id), None)


def add(connection: Connection, source_id: int, login: str, settings: str) -> None:
    connection.execute(insert(accounts).values(id=source_id, login=login, settings=settings))
    meta.bump(connection, Change.ACCOUNTS)


def change(connection: Connection, account_id: int, **values: object) -> None:
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(values))
    if values.keys() & {"login", "settings"}:
        meta.bump(connection, Change.ACCOUNTS)


def remove(connection: Connection, account_id: int) -> None:
    connection.execute(delete(accounts).where(accounts.c.id == account_id))
    meta.bump(connection, Change.ACCOUNTS)


def folders(connection: Connection, account_id: int | None = None) -> dict[int, SyncedFolder]:
    """Return the folders of one account, or of all, by their ids."""
    rows = (SyncedFolder(*row) for row in connection.execute(select(account_folders).order_by(account_folders.c.id)))
    return {row.id: row._replace(role=Role(row.role)) for row in rows if account_id in (None, row.account_id)}


def add_folder(connection: Connection, account_id: int, name: str, role: Role, category_id: int | None) -> None:
    values = {"account_id": account_id, "name": name, "role": role.value, "category_id": category_id}
    connection.execute(insert(account_folders).values(values))
    meta.bump(connection, Change.ACCOUNTS)


def change_folder(connection: Connection, folder_id: int, **values: object) -> None:
    connection.execute(update(account_folders).where(account_folders.c.id == folder_id).values(values))


def remove_folder(connection: Connection, folder_id: int) -> None:
    connection.execute(delete(account_folders).where(account_folders.c.id == folder_id))
    meta.bump(connection, Change.ACCOUNTS)


def tie(connection: Connection, account_id: int, category_ids: Mapping[str, int | None]) -> None:
    """Tie folders to categories, or with None untie them. `filing.tags` reads the ties, which follow merges."""
    theirs = (source_tags.c.source_id == account_id) & source_tags.c.tag.in_(list(category_ids))
    connection.execute(delete(source_tags).where(theirs))
    insert_rows(connection, insert(source_tags), [(account_id, *pair) for pair in category_ids.items() if pair[1]])
    meta.bump(connection, Change.ACCOUNTS)


def add_correspondents(connection: Connection, account_id: int, addresses: Iterable[str]) -> None:
    rows = [(address, account_id) for address in addresses]
    insert_rows(connection, insert(correspondents).prefix_with("OR IGNORE"), rows)


def from_correspondents(connection: Connection, ids: SomeIds) -> Ids:
    """Return those of the messages whose senders the user has written to, from any account."""
    is_known = messages.c.address.in_(select(correspondents.c.address))
    return integer_columns(connection, select(messages.c.id).where(messages.c.id.in_(among(ids)), is_known))[0]
