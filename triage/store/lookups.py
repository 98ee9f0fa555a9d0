"""Find messages by who sent them, and by where they lie."""

from typing import Literal

import numpy as np
from sqlalchemy import Connection, exists, func, select, tuple_

from triage.addresses import is_same_address, tail_of
from triage.store.bulk import Ids, SomeIds, among, integer_columns
from triage.store.schema import contents, messages, places, sources


def grouped_by(connection: Connection, name: Literal["address", "list_id"]) -> tuple[list[str], Ids, Ids]:
    """Return each value of a column, how many messages have it, and the ids of those messages, value by value."""
    column = messages.c[name]
    query = select(column, func.count(), func.group_concat(messages.c.id)).where(column != "").group_by(column)
    rows = connection.execute(query).all()
    sizes = np.array([row[1] for row in rows], np.int64)
    return [row[0] for row in rows], sizes, np.fromstring(",".join(str(row[2]) for row in rows), np.int64, sep=",")


def from_number(connection: Connection, number: str) -> Ids:
    """Return the messages from a phone number, however it is spelled."""
    query = select(messages.c.id, messages.c.address).where(messages.c.address.endswith(tail_of(number)))
    return np.array([row.id for row in connection.execute(query) if is_same_address(row.address, number)], np.int64)


def has_other_from(connection: Connection, address: str, message_id: int) -> bool:
    return bool(connection.scalar(select(exists().where(messages.c.address == address, messages.c.id != message_id))))


def in_folder_or_source(connection: Connection, name: str) -> Ids:
    """Return the messages in any folder or source whose name holds this text."""
    named = select(places.c.source_id, places.c.folder, sources.c.name).join(sources).distinct()
    wanted = [
        (source_id, folder)
        for source_id, folder, source_name in connection.execute(named)
        if name.casefold() in f"{source_name}/{folder}".casefold()
    ]
    is_there = tuple_(places.c.source_id, places.c.folder).in_(wanted)
    return integer_columns(connection, select(places.c.message_id).where(is_there, places.c.is_present))[0]


def present_in(connection: Connection, source_ids: SomeIds) -> Ids:
    """Return the messages that these sources still hold."""
    query = select(places.c.message_id).where(places.c.source_id.in_(among(source_ids)), places.c.is_present)
    return np.unique(integer_columns(connection, query)[0])


def with_raw_bytes(connection: Connection, ids: SomeIds) -> Ids:
    """Return those of the messages that a mailbox can hold."""
    query = select(contents.c.message_id).where(contents.c.message_id.in_(among(ids)))
    return integer_columns(connection, query.where(func.typeof(contents.c.raw) == "blob"))[0]
