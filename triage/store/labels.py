"""Clicks, files' marks and sender rules."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, case, delete, exists, literal, select
from sqlalchemy.dialects.sqlite import insert

from triage.message import Label
from triage.store import meta
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns
from triage.store.schema import clicks, messages, placements, rules


class Click(NamedTuple):
    message_id: int
    label: str | None
    confirmed: bool
    time: float


def _sign(label: ColumnElement[Any]) -> ColumnElement[int]:
    return case({Label.SPAM.value: 1, Label.HAM.value: -1}, value=label, else_=0)


def _spread(ids: Ids, some: Ids, values: Ids) -> NDArray[np.int8]:
    """Lay the values of some messages over all of them. Of two values for one message, the later stands."""
    spread = np.zeros(len(ids), np.int8)
    backwards, last = np.unique(some[::-1], return_index=True)
    spread[np.searchsorted(ids, backwards)] = values[::-1][last]
    return spread


def marks(connection: Connection, ids: Ids) -> NDArray[np.int8]:
    """Return what files say of each message: 1 spam, -1 ham, 0 nothing. The latest outright mark stands."""
    milliseconds = (placements.c.time * 1000).cast(placements.c.position.type)
    query = select(placements.c.message_id, _sign(placements.c.label), placements.c.assumed, milliseconds)
    marked, signs, assumed, times = integer_columns(connection, query.where(placements.c.label.is_not(None)))
    order = np.lexsort((times, -assumed))
    return _spread(ids, marked[order], signs[order])


def clicked(connection: Connection, ids: Ids) -> tuple[NDArray[np.bool_], NDArray[np.int8], NDArray[np.bool_]]:
    """Return for each message whether it has a click, that click's sign, and whether it was confirmed."""
    some, signs, confirmed = integer_columns(
        connection, select(clicks.c.message_id, _sign(clicks.c.label), clicks.c.confirmed)
    )
    return _spread(ids, some, np.ones_like(some)) > 0, _spread(ids, some, signs), _spread(ids, some, confirmed) > 0


def ruled(connection: Connection, ids: Ids) -> NDArray[np.int8]:
    """Return the sign of the rule on each message's sender."""
    if not connection.scalar(select(exists(rules.select()))):
        return np.zeros(len(ids), np.int8)
    query = select(messages.c.id, _sign(rules.c.label)).join(rules, rules.c.address == messages.c.address)
    return _spread(ids, *integer_columns(connection, query))


def existing(connection: Connection, ids: SomeIds) -> Ids:
    return integer_columns(connection, select(messages.c.id).where(messages.c.id.in_(among(ids))))[0]


def clicks_on(connection: Connection, ids: SomeIds) -> list[Click]:
    return [Click(*row) for row in connection.execute(select(clicks).where(clicks.c.message_id.in_(among(ids))))]


def click(connection: Connection, ids: SomeIds, label: Label | None, confirmed: bool, time: float) -> None:
    chosen = select(messages.c.id, literal(label and label.value), literal(confirmed), literal(time))
    chosen = chosen.where(messages.c.id.in_(among(ids)))
    if label is None:  # only a file's label needs a click to hide it
        chosen = chosen.where(exists().where(placements.c.message_id == messages.c.id, placements.c.label.is_not(None)))
    restore(connection, ids, [])
    connection.execute(insert(clicks).from_select(list(clicks.c), chosen))


def restore(connection: Connection, ids: SomeIds, earlier: Sequence[Click]) -> None:
    """Make `earlier` the only clicks on these messages."""
    connection.execute(delete(clicks).where(clicks.c.message_id.in_(among(ids))))
    alive = set(existing(connection, [click.message_id for click in earlier]).tolist())
    insert_rows(connection, insert(clicks), [click for click in earlier if click.message_id in alive])
    meta.bump(connection, meta.Name.LABELS_REVISION)


def sender_rules(connection: Connection) -> dict[str, Label]:
    return {address: Label(label) for address, label in connection.execute(select(rules).order_by(rules.c.address))}


def set_rule(connection: Connection, address: str, label: Label | None) -> None:
    connection.execute(delete(rules).where(rules.c.address == address))
    if label:
        connection.execute(insert(rules).values(address=address, label=label.value))
    meta.bump(connection, meta.Name.LABELS_REVISION)
