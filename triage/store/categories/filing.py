"""Which message is in which category, by the word of the user, of a source or of a rule."""

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection, Integer, cast, delete, func, insert, select

from triage.store import messages, meta
from triage.store.bulk import Ids, SomeIds, among, among_texts, insert_rows, integer_columns
from triage.store.categories.schema import category_rules, imported_categories, source_tags, user_categories
from triage.store.meta import Change

_user, _imported = user_categories.c, imported_categories.c


def by_user(connection: Connection, no_category: int) -> list[Ids]:
    """Return the messages that the user filed, and their categories."""
    return integer_columns(connection, select(_user.message_id, func.coalesce(_user.category_id, no_category)))


def by_sources(connection: Connection) -> list[Ids]:
    """Return the messages that sources filed, and their categories. Of two for one message, the later stands."""
    query = select(_imported.message_id, _imported.category_id, cast(_imported.time * 1000, Integer))
    ids, category_ids, times = integer_columns(connection, query)
    order = np.argsort(times, kind="stable")
    return [ids[order], category_ids[order]]


def in_category(connection: Connection, category_id: int) -> Ids:
    """Return every message that the user or a source has put in a category, outranked or not."""
    queries = (select(table.message_id).where(table.category_id == category_id) for table in (_user, _imported))
    return np.unique(np.concatenate([integer_columns(connection, query)[0] for query in queries]))


def give(connection: Connection, ids: SomeIds, category_id: int | None, time: float) -> None:
    """File messages as the user's own word, or with None say that they have no category."""
    rows = [(message_id, category_id, time) for message_id in messages.existing(connection, ids).tolist()]
    insert_rows(connection, insert(user_categories).prefix_with("OR REPLACE"), rows)
    meta.bump(connection, Change.CATEGORIES)


def give_unless_filed_since(connection: Connection, ids: SomeIds, category_id: int | None, time: float) -> None:
    """Record what the user did in another mail program, which never replaces a later word."""
    (later,) = integer_columns(
        connection, select(_user.message_id).where(_user.message_id.in_(among(ids)), _user.time > time)
    )
    give(connection, np.setdiff1d(ids, later), category_id, time)


def put_imported(
    connection: Connection, source_id: int, filed: Mapping[int, tuple[int, str | None]], time: float
) -> None:
    """Record the category that a source gives each of some messages, and the tag that says so."""
    rows = [(message_id, source_id, category_id, tag, time) for message_id, (category_id, tag) in filed.items()]
    if rows:
        insert_rows(connection, insert(imported_categories).prefix_with("OR REPLACE"), rows)
        meta.bump(connection, Change.CATEGORIES | Change.PLACES)


def drop_tagged(connection: Connection, source_id: int, ids: SomeIds) -> None:
    """Forget what a source's tags said of some messages. A category chosen for the whole source stays."""
    chosen = _imported.message_id.in_(among(ids)), _imported.source_id == source_id, _imported.tag.is_not(None)
    if connection.execute(delete(imported_categories).where(*chosen)).rowcount:
        meta.bump(connection, Change.CATEGORIES | Change.PLACES)


def tags(connection: Connection, source_id: int) -> dict[str, int]:
    query = select(source_tags.c.tag, source_tags.c.category_id).where(source_tags.c.source_id == source_id)
    return dict(connection.execute(query).all())


def add_tag(connection: Connection, source_id: int, tag: str, category_id: int) -> None:
    connection.execute(insert(source_tags).values(source_id=source_id, tag=tag, category_id=category_id))


def rules(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(category_rules).order_by(category_rules.c.pattern)).all())


def write_rules(connection: Connection, category_ids: Mapping[str, int | None]) -> None:
    """Set each pattern's rule, or with None remove it."""
    connection.execute(delete(category_rules).where(category_rules.c.pattern.in_(among_texts(category_ids))))
    insert_rows(connection, insert(category_rules), [rule for rule in category_ids.items() if rule[1]])
    meta.bump(connection, Change.CATEGORIES)
