"""The categories' tables as one mapping of rows, so that any edit can be undone by putting the old rows back."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, exists, insert, select

from triage.store import messages, meta
from triage.store.bulk import SomeIds, among, insert_rows
from triage.store.categories import categories
from triage.store.categories.categories import DEPENDENT_TABLES, Category
from triage.store.categories.schema import categories as category_table
from triage.store.categories.schema import imported_categories
from triage.store.meta import Change
from triage.store.schema import sources

Row = tuple[Any, ...]
Key = tuple[Table, Row]  # with the primary key


def read(connection: Connection, ids: SomeIds) -> dict[Key, Row]:
    """Return the rows about some messages, and all those that are about no message."""
    found: dict[Key, Row] = {}
    for table in (category_table, *DEPENDENT_TABLES):
        query = select(table).where(table.c.message_id.in_(among(ids))) if "message_id" in table.c else select(table)
        width = len(table.primary_key)
        found |= {(table, row[:width]): row for row in map(tuple, connection.execute(query))}
    return found


def write(connection: Connection, rows: Mapping[Key, Row | None]) -> None:
    """Set or remove rows. Another writer may have been at work, so nothing that it has added or removed is undone."""
    wanted = {key[0]: Category(*row) if row else None for (table, key), row in rows.items() if table is category_table}
    for category in filter(None, wanted.values()):
        _restore(connection, category)
    for table in DEPENDENT_TABLES:
        _replace(connection, table, {key: row for (of, key), row in rows.items() if of is table})
    is_unused = (~exists().where(table.c.category_id == category_table.c.id) for table in DEPENDENT_TABLES)
    unwanted = [category_id for category_id, category in wanted.items() if category is None]
    connection.execute(delete(category_table).where(category_table.c.id.in_(unwanted), *is_unused))
    meta.bump(connection, Change.CATEGORIES)
    if any(table is imported_categories for table, _ in rows):
        meta.bump(connection, Change.PLACES)


def _restore(connection: Connection, category: Category) -> None:
    others = categories.every(connection)
    is_there = others.pop(category.id, None)
    names = (f"{category.name} ({number})" if number > 1 else category.name for number in count(1))
    category = category._replace(name=next(name for name in names if not categories.named(others.values(), name)))
    if is_there:
        categories.change(connection, category)
    else:
        insert_rows(connection, insert(category_table), [category])


def _replace(connection: Connection, table: Table, rows: Mapping[Row, Row | None]) -> None:
    if not rows:
        return
    by_key = delete(table).where(*(column == bindparam(column.name) for column in table.primary_key))
    connection.exec_driver_sql(str(by_key.compile(connection)), list(rows))
    kept = [row for row in rows.values() if row]
    for index, column in enumerate(table.c.keys()):
        if column == "message_id":
            existing = set(messages.existing(connection, [row[index] for row in kept]).tolist())
        elif column == "source_id":
            existing = set(connection.scalars(select(sources.c.id)))
        elif column == "category_id":
            existing = {None, *categories.every(connection)}
        else:
            continue
        kept = [row for row in kept if row[index] in existing]
    insert_rows(connection, insert(table), kept)
