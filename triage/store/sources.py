"""The files and accounts that messages came from."""

from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from triage.store import meta, search
from triage.store.bulk import Ids, among, integer_columns
from triage.store.meta import Change
from triage.store.schema import caches, messages, places, rules, sources


class Source(NamedTuple):
    id: int
    path: str
    name: str
    options: str | None
    modified_at: float | None
    size: int


def find(connection: Connection, path: str) -> int | None:
    source_id: int | None = connection.scalar(select(sources.c.id).where(sources.c.path == path))
    return source_id


def find_or_add(connection: Connection, path: str, name: str) -> int:
    if (source_id := find(connection, path)) is None:
        source_id = connection.execute(insert(sources).values(path=path, name=name)).lastrowid
        meta.bump(connection, Change.PLACES)
    return source_id


def record_import(connection: Connection, source_id: int, options: str, modified_at: float | None) -> None:
    chosen = update(sources).where(sources.c.id == source_id)
    connection.execute(chosen.values(options=options, modified_at=modified_at))


def every(connection: Connection) -> list[Source]:
    counted = select(places.c.source_id, func.count(places.c.message_id.distinct())).group_by(places.c.source_id)
    sizes = dict(connection.execute(counted).all())
    rows = connection.execute(select(sources).order_by(sources.c.id))
    return [Source(row.id, row.path, row.name, row.options, row.modified_at, sizes.get(row.id, 0)) for row in rows]


def message_ids(connection: Connection, source_id: int) -> Ids:
    query = select(places.c.message_id).where(places.c.source_id == source_id).distinct()
    return integer_columns(connection, query)[0]


def remove(connection: Connection, source_id: int, *, with_rules: bool) -> Ids:
    """Remove a source, and the messages that no other source gave. Return their ids."""
    given = message_ids(connection, source_id)
    connection.execute(delete(sources).where(sources.c.id == source_id))
    orphaned = messages.c.id.in_(among(given)) & ~exists().where(places.c.message_id == messages.c.id)
    (ids,) = integer_columns(connection, select(messages.c.id).where(orphaned))
    if with_rules:
        connection.execute(delete(rules).where(rules.c.pattern.in_(select(messages.c.address).where(orphaned))))
    connection.execute(delete(messages).where(messages.c.id.in_(among(ids))))
    _note_removal(connection)
    return np.sort(ids)


def remove_everything(connection: Connection) -> None:
    """Empty every table but the settings."""
    from triage.store.tables import metadata

    for table in reversed(metadata.sorted_tables):
        if table.name != "meta":
            connection.execute(delete(table))
    _note_removal(connection)


def _note_removal(connection: Connection) -> None:
    connection.execute(delete(caches))
    search.drop(connection)  # the index cannot forget single messages, and must not keep their words
    meta.bump(connection, ~Change.SETTINGS)
