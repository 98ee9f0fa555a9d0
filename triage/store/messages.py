"""Add messages, and read them back."""

from collections import Counter
from datetime import datetime, timedelta, timezone
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, exists, func, insert, null, or_, select, text

from triage.addresses import address_of, canonical, list_of
from triage.message import ASSUMED_ZONE, Identity, Kind, Message, has_assumed_zone
from triage.store import meta, places
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns
from triage.store.meta import Change
from triage.store.schema import contents, messages
from triage.store.schema import places as places_table

UNDATED = -(2**62)
_PREVIEW_LENGTH = 160
_DATE = messages.c["timestamp", "utc_offset", "has_assumed_zone"]


class Catalog(NamedTuple):
    """Every message, by rising id."""

    ids: Ids
    is_email: NDArray[np.bool_]
    timestamps: NDArray[np.int64]  # UNDATED where there is none


class Listing(NamedTuple):
    """What a list shows of a message."""

    id: int
    kind: Kind
    sender: str | None
    subject: str | None
    preview: str
    date: datetime | None


class StoredMessage(NamedTuple):
    id: int
    message: Message  # with its identity, and the folder where it lies now
    source: str | None
    position: int | None
    reader_version: int


class Head(NamedTuple):
    """What is compared to tell whether a message is already stored."""

    id: int
    identity: Identity
    reader_version: int
    kind: str
    date: datetime | None
    address: str
    subject: str | None
    has_raw: bool


def next_id(connection: Connection) -> int:
    return int(connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'messages'")) or 0) + 1


def count(connection: Connection) -> int:
    return int(connection.exec_driver_sql("SELECT count(*) FROM messages").scalar_one())


def existing(connection: Connection, ids: SomeIds) -> Ids:
    return integer_columns(connection, select(messages.c.id).where(messages.c.id.in_(among(ids))))[0]


def add(connection: Connection, new: dict[int, Message], reader_version: int) -> None:
    """Store messages that have an identity, under ids from `next_id` on."""
    if new:
        rows = [
            (message_id, *(message.identity or ()), *_derived_columns(message, reader_version))
            for message_id, message in new.items()
        ]
        insert_rows(connection, insert(messages), rows)
        bodies = [(message_id, message.text, message.raw) for message_id, message in new.items()]
        insert_rows(connection, insert(contents), bodies)
        meta.bump(connection, Change.MESSAGES)


def rewrite(connection: Connection, better: dict[int, Message], reader_version: int) -> None:
    """Replace what was read of stored messages. Raw bytes are added where there were none, and never replaced."""
    if not better:
        return
    assignments = ", ".join(f"{column.name} = ?" for column in list(messages.c)[3:])
    rows = [(*_derived_columns(message, reader_version), message_id) for message_id, message in better.items()]
    connection.exec_driver_sql(f"UPDATE messages SET {assignments} WHERE id = ?", rows)
    connection.exec_driver_sql(
        "UPDATE contents SET text = ?1, raw = coalesce(raw, ?2)"
        " WHERE message_id = ?3 AND (text != ?1 OR (?2 IS NOT NULL AND typeof(raw) = 'null'))",
        [(message.text, message.raw, message_id) for message_id, message in better.items()],
    )
    meta.bump(connection, Change.MESSAGES)


def reidentify(connection: Connection, better: dict[int, Message]) -> None:
    rows = [(*(message.identity or ()), message_id) for message_id, message in better.items()]
    if rows:
        connection.exec_driver_sql("UPDATE messages SET identity_key = ?, identity_digest = ? WHERE id = ?", rows)


def _derived_columns(message: Message, reader_version: int) -> tuple[Any, ...]:
    date = message.date
    when: tuple[int | None, int | None, bool] = (None, None, False)
    if date:
        when = int(date.timestamp()), int((date.utcoffset() or timedelta()).total_seconds()), has_assumed_zone(date)
    preview = " ".join(message.text[: 2 * _PREVIEW_LENGTH].split())[:_PREVIEW_LENGTH]
    people = address_of(message.sender), list_of(message), message.sender
    return message.kind.value, reader_version, *when, *people, message.subject, preview


def heads_by_key(connection: Connection, keys: SomeIds) -> list[Head]:
    return _heads(connection, messages.c.identity_key.in_(among(keys)))


def outdated_heads_at(connection: Connection, source_id: int, timestamps: SomeIds, reader_version: int) -> list[Head]:
    """Return a source's messages that an older reader has read, of these times by UTC or by their own clock."""
    in_source = exists().where(places_table.c.message_id == messages.c.id, places_table.c.source_id == source_id)
    times = messages.c.timestamp, messages.c.timestamp + messages.c.utc_offset
    is_wanted = (messages.c.reader_version < reader_version) & or_(*(time.in_(among(timestamps)) for time in times))
    return _heads(connection, is_wanted & in_source) if len(timestamps) else []


def mail_heads_at(connection: Connection, timestamps: SomeIds, *, with_undated: bool) -> list[Head]:
    is_at: ColumnElement[bool] = messages.c.timestamp.in_(among(timestamps))
    is_at = or_(is_at, messages.c.timestamp.is_(None)) if with_undated else is_at
    return _heads(connection, (messages.c.kind == Kind.EMAIL) & is_at)


def _heads(connection: Connection, condition: ColumnElement[bool]) -> list[Head]:
    columns = messages.c["id", "identity_key", "identity_digest", "reader_version", "kind", "address", "subject"]
    has_raw = func.typeof(contents.c.raw) == "blob"  # unlike IS NULL, this does not read the bytes
    query = select(*columns, has_raw, *_DATE).outerjoin(contents).where(condition).order_by(messages.c.id)
    return [
        Head(message_id, Identity(key, digest), version, kind, join_date(*date), address, subject, is_mail)
        for message_id, key, digest, version, kind, address, subject, is_mail, *date in connection.execute(query)
    ]


def catalog(connection: Connection) -> Catalog:
    query = select(messages.c.id, messages.c.kind == Kind.EMAIL, func.coalesce(messages.c.timestamp, UNDATED))
    ids, is_email, timestamps = integer_columns(connection, query)
    order = np.argsort(ids, kind="stable")
    return Catalog(ids[order], is_email[order].astype(bool), timestamps[order])


def listings(connection: Connection, ids: SomeIds) -> dict[int, Listing]:
    query = select(*messages.c["id", "kind", "sender", "subject", "preview"], *_DATE)
    rows = connection.execute(query.where(messages.c.id.in_(among(ids))))
    return {
        message_id: Listing(message_id, Kind(kind), sender, subject, preview, join_date(*date))
        for message_id, kind, sender, subject, preview, *date in rows
    }


def load(connection: Connection, ids: SomeIds, *, with_raw: bool) -> list[StoredMessage]:
    """Return those of the messages that still exist, in the order asked."""
    query = select(
        *messages.c["id", "identity_key", "identity_digest", "reader_version", "kind", "sender", "subject"],
        func.coalesce(contents.c.text, messages.c.preview),
        contents.c.raw if with_raw else null(),
        *_DATE,
    )
    rows = connection.execute(query.outerjoin(contents).where(messages.c.id.in_(among(ids))))
    locations, found = places.locations(connection, ids), {}
    for message_id, key, digest, version, kind, sender, subject, body, raw, *date in rows:
        source, position, folder = locations.get(message_id, (None, None, None))
        message = Message(
            Kind(kind), body, sender, subject, join_date(*date), raw=raw, folder=folder, identity=Identity(key, digest)
        )
        found[message_id] = StoredMessage(message_id, message, source, position, version)
    return [found[message_id] for message_id in map(int, ids) if message_id in found]


def in_order_of(connection: Connection, field: Literal["sender", "subject"]) -> Ids:
    """Return every id, alphabetically. A message with no subject goes by how it begins."""
    key = messages.c.sender if field == "sender" else func.coalesce(messages.c.subject, messages.c.preview)
    return integer_columns(connection, select(messages.c.id).order_by(func.lower(func.substr(key, 1, 40))))[0]


def addresses(connection: Connection, ids: SomeIds) -> dict[str, int]:
    """Count the messages of each sender among these. A number counts under its fullest stored spelling."""
    query = select(messages.c.address, func.count()).where(messages.c.id.in_(among(ids)), messages.c.address != "")
    spelling, counts = spellings(connection), Counter[str]()
    for address, messages_sent in connection.execute(query.group_by(messages.c.address)):
        counts[spelling.get(address, address)] += messages_sent
    return counts


def spellings(connection: Connection) -> dict[str, str]:
    """Map each stored phone number to its fullest stored spelling."""
    query = select(messages.c.address).where(messages.c.address.op("GLOB")("[+0-9]*[0-9]")).distinct()
    return canonical(connection.scalars(query))


def join_date(timestamp: int | None, utc_offset: int, is_assumed: bool = False) -> datetime | None:
    if timestamp is None:
        return None
    # Not `fromtimestamp`, which refuses the far past and future that spam claims.
    wall_clock = datetime(1970, 1, 1) + timedelta(0, timestamp + utc_offset)
    offset = timedelta(seconds=utc_offset)
    return wall_clock.replace(tzinfo=timezone(offset, ASSUMED_ZONE) if is_assumed else timezone(offset))
