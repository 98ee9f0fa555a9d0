"""The files that messages came from, and the labels that came with them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, exists, func, select
from sqlalchemy.dialects.sqlite import insert

from triage.message import Label
from triage.store import meta, search
from triage.store.bulk import Ids, among, insert_rows, integer_columns
from triage.store.schema import clicks, contents, feature_blocks, messages, placements, rules, sources


class Source(NamedTuple):
    id: int
    path: str
    name: str
    size: int


class Placement(NamedTuple):
    message_id: int
    position: int
    label: Label | None
    assumed: bool


def place(connection: Connection, path: str, name: str, found: Sequence[Placement], time: float) -> None:
    """Record what an import, begun at `time`, found in a source."""
    source_id = connection.scalar(select(sources.c.id).where(sources.c.path == path)) or connection.scalar(
        insert(sources).values(path=path, name=name).returning(sources.c.id)
    )
    statement = insert(placements)
    old, new = placements.c, statement.excluded
    # One import may meet a message twice, say in Inbox and in Junk. Its mark then outranks an assumption.
    replaces = new.label.is_not(None) & (~new.assumed | old.label.is_(None) | (old.time < new.time))
    statement = statement.on_conflict_do_update(
        index_elements=list(placements.primary_key),
        set_={"label": new.label, "assumed": new.assumed, "time": new.time},
        where=replaces,
    )
    rows = [
        (number, source_id, position, label and label.value, assumed, time)
        for number, position, label, assumed in found
    ]
    insert_rows(connection, statement, rows)


def every(connection: Connection) -> list[Source]:
    counted = select(placements.c.source_id, func.count()).group_by(placements.c.source_id)
    sizes = dict(connection.execute(counted).all())
    found = connection.execute(select(sources).order_by(sources.c.id))
    return [Source(number, path, name, sizes.get(number, 0)) for number, path, name in found]


def message_ids(connection: Connection, source_id: int) -> Ids:
    return integer_columns(connection, select(placements.c.message_id).where(placements.c.source_id == source_id))[0]


def remove(connection: Connection, source_id: int, *, with_rules: bool) -> Ids:
    """Remove a source, and the messages that no other source gave. Return their ids."""
    connection.execute(delete(sources).where(sources.c.id == source_id))
    orphaned = ~exists().where(placements.c.message_id == messages.c.id)
    (ids,) = integer_columns(connection, select(messages.c.id).where(orphaned))
    if with_rules:
        connection.execute(delete(rules).where(rules.c.address.in_(select(messages.c.address).where(orphaned))))
    connection.execute(delete(messages).where(messages.c.id.in_(among(ids))))
    _note_removal(connection)
    return np.sort(ids)


def remove_everything(connection: Connection) -> None:
    for table in (feature_blocks, rules, clicks, placements, contents, messages, sources):
        connection.execute(delete(table))
    _note_removal(connection)


def _note_removal(connection: Connection) -> None:
    search.drop(connection)  # the index cannot forget single messages, and must not keep their words
    meta.bump(connection, meta.Name.MESSAGES_REVISION)
