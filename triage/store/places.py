"""Where messages lie in their sources, and the labels that they have there."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Integer, delete, exists, insert, select, update

from triage.message import Label
from triage.store import meta
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns, sign_of, spread
from triage.store.meta import Change
from triage.store.schema import places, sources


class Origin(StrEnum):
    """Why a place gives its label."""

    MARKED = "marked"  # by its folder, a flag, a header or a table's column
    CHOSEN = "chosen"  # for the whole import
    ASSUMED = "assumed"  # for whatever had no mark; any other label outranks it


class Place(NamedTuple):
    message_id: int
    folder: str
    position: int
    label: Label | None
    origin: Origin


class Location(NamedTuple):
    source: str  # the first that gave the message
    position: int  # in that source
    folder: str | None  # where it lies now


def put(connection: Connection, source_id: int, found: Sequence[Place], seen_at: float) -> None:
    """Record where messages lie now. The places that they have left in this source are dropped, labels and all."""
    if not found:
        return
    theirs = _of_messages(source_id, [place.message_id for place in found])
    connection.execute(delete(places).where(theirs, ~places.c.is_present))
    rows = [
        (message_id, source_id, folder, position, label and label.value, origin.value, True, seen_at)
        for message_id, folder, position, label, origin in found
    ]
    insert_rows(connection, insert(places).prefix_with("OR REPLACE"), rows)
    meta.bump(connection, Change.PLACES)


def drop_earlier(connection: Connection, source_id: int, ids: SomeIds, seen_at: float) -> list[Place]:
    """Remove and return the places that other passes over a source gave these messages."""
    earlier = _of_messages(source_id, ids) & (places.c.seen_at != seen_at)
    found = _select(connection, earlier)
    connection.execute(delete(places).where(earlier))
    return found


def mark_unseen_absent(connection: Connection, source_id: int, seen_at: float) -> None:
    """After a whole pass over a source, record that whatever it did not meet has left."""
    unseen = (places.c.source_id == source_id) & (places.c.seen_at < seen_at) & places.c.is_present
    if connection.execute(update(places).where(unseen).values(is_present=False)).rowcount:
        meta.bump(connection, Change.PLACES)


def locations(connection: Connection, ids: SomeIds) -> dict[int, Location]:
    query = select(places.c.message_id, sources.c.path, *places.c["position", "folder", "is_present", "seen_at"])
    query = query.join(sources).where(places.c.message_id.in_(among(ids)))
    first: dict[int, tuple[str, int]] = {}
    latest: dict[int, tuple[float, str]] = {}
    for message_id, path, position, folder, is_present, seen_at in connection.execute(
        query.order_by(places.c.source_id, places.c.position)
    ):
        first.setdefault(message_id, (path, position))
        if folder and is_present and seen_at > latest.get(message_id, (-1,))[0]:
            latest[message_id] = seen_at, folder
    return {
        message_id: Location(*origin, latest[message_id][1] if message_id in latest else None)
        for message_id, origin in first.items()
    }


def labels(connection: Connection, ids: Ids) -> NDArray[np.int8]:
    """Return the sign of each message's imported label. The latest stands, an assumed one last, and ham wins a tie.

    The label of a place that the message has left stands until the message is seen somewhere else.
    """
    milliseconds = (places.c.seen_at * 1000).cast(Integer)
    query = select(places.c.message_id, sign_of(places.c.label), places.c.origin == Origin.ASSUMED, milliseconds)
    other = places.alias()
    has_moved = exists().where(
        other.c.message_id == places.c.message_id, other.c.is_present, other.c.seen_at > places.c.seen_at
    )
    query = query.where(places.c.label.is_not(None), places.c.is_present | ~has_moved)
    labelled, signs, is_assumed, times = integer_columns(connection, query)
    order = np.lexsort((-signs, times, -is_assumed))
    return spread(ids, labelled[order], signs[order])


def _of_messages(source_id: int, ids: SomeIds) -> ColumnElement[bool]:
    # The sum keeps SQLite from walking the whole source by its index.
    return (places.c.source_id + 0 == source_id) & places.c.message_id.in_(among(ids))


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[Place]:
    rows = connection.execute(select(*places.c[Place._fields]).where(condition))
    return [
        Place(message_id, folder, position, label and Label(label), Origin(origin))
        for message_id, folder, position, label, origin in rows
    ]
