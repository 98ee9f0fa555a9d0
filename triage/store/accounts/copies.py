"""What was last seen on the servers: a row for each copy of a mail."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from triage.store.accounts.schema import copies
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns


@dataclass
class Copy:
    id: int
    folder_id: int
    uid: int | None  # None once it has left the folder. The row stays, in case the mail turns up in another.
    listing: int  # when it was first seen. Only what a later listing finds can be this copy, moved.
    is_answered_or_flagged: bool
    message_id: int  # null in the table until the mail is downloaded
    received: int  # the server's INTERNALDATE, which a move keeps and a second delivery does not
    size: int
    header_hash: int
    is_assumed_ham: bool
    is_moved_by_triage: bool


class Present(NamedTuple):
    """The downloaded copies that are on a server now, as columns."""

    ids: Ids
    message_ids: Ids
    folder_ids: Ids
    received: Ids


_IS_PRESENT, _IS_DOWNLOADED = copies.c.uid.is_not(None), copies.c.message_id.is_not(None)


def uids(connection: Connection, folder_id: int) -> tuple[set[int], set[int]]:
    """Return the UIDs last seen in a folder, and those of them that were answered or flagged."""
    query = select(copies.c.uid, copies.c.is_answered_or_flagged).where(copies.c.folder_id == folder_id, _IS_PRESENT)
    seen, is_flagged = integer_columns(connection, query)
    return set(seen.tolist()), set(seen[is_flagged > 0].tolist())


def add_wanted(
    connection: Connection, folder_id: int, new: Iterable[int], flagged: Collection[int], listing: int
) -> None:
    rows = [(None, folder_id, uid, listing, uid in flagged, None, 0, 0, 0, False, False) for uid in sorted(new)]
    insert_rows(connection, insert(copies), rows)


def wanted(connection: Connection, folder_id: int) -> list[Copy]:
    """Return the copies that are still to be downloaded, newest first."""
    # The sum keeps SQLite from walking the whole folder by its index.
    found = _select(connection, (copies.c.folder_id + 0 == folder_id) & copies.c.message_id.is_(None))
    return sorted(found, key=lambda copy: copy.uid or 0, reverse=True)


def mark_gone(connection: Connection, folder_id: int, gone: Collection[int], listing: int | None = None) -> list[int]:
    """Record that UIDs have left a folder, and return their messages. Renumbered copies get a new `listing`."""
    chosen = _at(folder_id, gone)
    connection.execute(delete(copies).where(chosen, ~_IS_DOWNLOADED))
    return _update(connection, chosen, uid=None, listing=copies.c.listing if listing is None else listing)


def set_flagged(connection: Connection, folder_id: int, some: Collection[int], value: bool) -> list[int]:
    return _update(connection, _at(folder_id, some), is_answered_or_flagged=value)


def assume_ham(connection: Connection, folder_id: int) -> list[int]:
    chosen = (copies.c.folder_id == folder_id) & _IS_PRESENT & ~copies.c.is_assumed_ham
    return _update(connection, chosen, is_assumed_ham=True)


def messages_in(connection: Connection, folder_id: int) -> list[int]:
    return list(connection.scalars(select(copies.c.message_id).where(copies.c.folder_id == folder_id, _IS_DOWNLOADED)))


def holds_moved_mail(connection: Connection, folder_id: int) -> bool:
    is_ours = (copies.c.folder_id == folder_id) & _IS_PRESENT & copies.c.is_moved_by_triage
    return bool(connection.scalar(select(exists().where(is_ours))))


def by_id(connection: Connection, ids: SomeIds) -> dict[int, Copy]:
    return {copy.id: copy for copy in _select(connection, copies.c.id.in_(among(ids)))}


def of_messages(connection: Connection, folder_ids: Collection[int], ids: SomeIds) -> list[Copy]:
    return [copy for copy in _select(connection, copies.c.message_id.in_(among(ids))) if copy.folder_id in folder_ids]


def received_at(connection: Connection, times: SomeIds, before_listing: int) -> list[Copy]:
    is_earlier = _IS_DOWNLOADED & (copies.c.listing < before_listing)
    return _select(connection, copies.c.received.in_(among(times)) & is_earlier)


def present(connection: Connection, folder_ids: Collection[int], after_id: int = 0) -> Present:
    query = select(*copies.c["id", "message_id", "folder_id", "received"])
    is_chosen = copies.c.folder_id.in_(folder_ids) & (copies.c.id > after_id)
    return Present(*integer_columns(connection, query.where(is_chosen, _IS_PRESENT, _IS_DOWNLOADED)))


def newest(connection: Connection, folder_ids: Collection[int]) -> tuple[int, int]:
    """Return the highest id and the latest time of arrival in these folders."""
    query = select(func.max(copies.c.id), func.max(copies.c.received)).where(copies.c.folder_id.in_(folder_ids))
    last_id, received = connection.execute(query).one()
    return last_id or 0, received or 0


def save(connection: Connection, changed: Iterable[Copy]) -> None:
    assignments = ", ".join(f"{column.name} = :{column.name}" for column in list(copies.c)[1:])
    if rows := [vars(copy) for copy in changed]:
        connection.exec_driver_sql(f"UPDATE copies SET {assignments} WHERE id = :id", rows)


def remove(connection: Connection, ids: SomeIds) -> None:
    if len(ids):
        connection.execute(delete(copies).where(copies.c.id.in_(among(ids))))


def _at(folder_id: int, some: Collection[int]) -> ColumnElement[bool]:
    return (copies.c.folder_id == folder_id) & copies.c.uid.in_(among(list(some)))


def _update(connection: Connection, chosen: ColumnElement[bool], **values: object) -> list[int]:
    """Return the messages of the rows that were changed."""
    changed = list(connection.scalars(select(copies.c.message_id).where(chosen, _IS_DOWNLOADED)))
    connection.execute(update(copies).where(chosen).values(values))
    return changed


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[Copy]:
    return [Copy(*row) for row in connection.execute(select(copies).where(condition).order_by(copies.c.id))]
