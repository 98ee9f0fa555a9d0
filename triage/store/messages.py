"""Add messages, and read them back."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, func, null, select, text
from sqlalchemy.dialects.sqlite import insert

from triage.addresses import address_of
from triage.message import Kind, Message
from triage.store import meta
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns
from triage.store.schema import contents, messages, placements, sources

UNDATED = -(2**62)
_PREVIEW_LENGTH = 160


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
    message: Message
    source: str
    position: int


def add(connection: Connection, found: Sequence[Message], identities: Sequence[bytes]) -> tuple[list[int], list[int]]:
    """Store those that are new. Return the id of every message, and the places in `found` of the new ones."""
    lookup = f"SELECT identity, id FROM messages WHERE identity IN ({','.join('?' * len(identities))})"
    id_of: dict[bytes, int] = dict(connection.exec_driver_sql(lookup, tuple(identities)).all())
    last_id = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'messages'")) or 0
    new, heads, bodies = [], [], []
    for place, (message, identity) in enumerate(zip(found, identities, strict=True)):
        if identity in id_of:
            continue
        id_of[identity] = last_id = last_id + 1
        new.append(place)
        preview = " ".join(message.text[: 2 * _PREVIEW_LENGTH].split())[:_PREVIEW_LENGTH]
        people = address_of(message.sender), message.sender, message.subject
        heads.append((last_id, identity, message.kind.value, *_split_date(message.date), *people, preview))
        bodies.append((last_id, message.text, message.raw))
    insert_rows(connection, insert(messages), heads)
    insert_rows(connection, insert(contents), bodies)
    meta.bump(connection, meta.Name.MESSAGES_REVISION)
    return [id_of[identity] for identity in identities], new


def catalog(connection: Connection) -> Catalog:
    query = select(messages.c.id, messages.c.kind == Kind.EMAIL, func.coalesce(messages.c.timestamp, UNDATED))
    ids, is_email, timestamps = integer_columns(connection, query)
    order = np.argsort(ids, kind="stable")
    return Catalog(ids[order], is_email[order].astype(bool), timestamps[order])


def listings(connection: Connection, ids: SomeIds) -> dict[int, Listing]:
    wanted = messages.c["id", "kind", "sender", "subject", "preview", "timestamp", "utc_offset"]
    found = connection.execute(select(*wanted).where(messages.c.id.in_(among(ids))))
    return {
        number: Listing(number, Kind(kind), sender, subject, preview, _join_date(timestamp, offset))
        for number, kind, sender, subject, preview, timestamp, offset in found
    }


def load(connection: Connection, ids: SomeIds, *, with_raw: bool) -> list[StoredMessage]:
    """Return those of the messages that still exist, in the order asked."""
    others = placements.alias()
    first_source = select(func.min(others.c.source_id)).where(others.c.message_id == messages.c.id).scalar_subquery()
    query = (
        select(
            *messages.c["id", "kind", "sender", "subject", "timestamp", "utc_offset"],
            contents.c.text,
            contents.c.raw if with_raw else null(),
            sources.c.path,
            placements.c.position,
        )
        .select_from(messages.join(contents).join(placements).join(sources))
        .where(messages.c.id.in_(among(ids)), placements.c.source_id == first_source)
    )
    found = {
        number: StoredMessage(
            number, Message(Kind(kind), body, sender, subject, _join_date(time, zone), raw=raw), path, place
        )
        for number, kind, sender, subject, time, zone, body, raw, path, place in connection.execute(query)
    }
    return [found[number] for number in map(int, ids) if number in found]


def in_order_of(connection: Connection, field: Literal["sender", "subject"]) -> Ids:
    """Return every id, alphabetically. A message with no subject goes by how it begins."""
    key = messages.c.sender if field == "sender" else func.coalesce(messages.c.subject, messages.c.preview)
    return integer_columns(connection, select(messages.c.id).order_by(func.lower(func.substr(key, 1, 40))))[0]


def addresses(connection: Connection, ids: SomeIds) -> dict[str, int]:
    """Count the messages of each sender among these."""
    query = select(messages.c.address, func.count()).where(messages.c.id.in_(among(ids)), messages.c.address != "")
    return dict(connection.execute(query.group_by(messages.c.address)).all())


def _split_date(date: datetime | None) -> tuple[int | None, int | None]:
    if date is None:
        return None, None
    return int(date.timestamp()), int((date.utcoffset() or timedelta()).total_seconds())


def _join_date(timestamp: int | None, utc_offset: int) -> datetime | None:
    if timestamp is None:
        return None
    # Not `fromtimestamp`, which refuses the far past and future that spam claims.
    return datetime(1970, 1, 1, tzinfo=timezone(timedelta(seconds=utc_offset))) + timedelta(0, timestamp + utc_offset)
