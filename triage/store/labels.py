"""The labels that the user gave, here or in another mail program."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, insert, select

from triage.message import Label
from triage.store import messages, meta
from triage.store.bulk import Ids, SomeIds, among, insert_rows, integer_columns, sign_of, spread
from triage.store.meta import Change
from triage.store.schema import places, user_labels


class Origin(StrEnum):
    TRIAGE = "triage"
    MAIL_PROGRAM = "mail program"


class UserLabel(NamedTuple):
    label: str | None  # None hides an imported label
    confirmed: bool
    time: float
    origin: str


class UserLabelColumns(NamedTuple):
    """A row for each message."""

    is_given: NDArray[np.bool_]
    signs: NDArray[np.int8]
    confirmed: NDArray[np.bool_]


def columns(connection: Connection, ids: Ids) -> UserLabelColumns:
    query = select(user_labels.c.message_id, sign_of(user_labels.c.label), user_labels.c.confirmed)
    some, signs, confirmed = integer_columns(connection, query)
    return UserLabelColumns(
        spread(ids, some, np.ones_like(some)) > 0, spread(ids, some, signs), spread(ids, some, confirmed) > 0
    )


def of_messages(connection: Connection, ids: SomeIds) -> dict[int, UserLabel]:
    rows = connection.execute(select(user_labels).where(user_labels.c.message_id.in_(among(ids))))
    return {message_id: UserLabel(*row) for message_id, *row in rows}


def give(
    connection: Connection,
    ids: SomeIds,
    label: Label | None,
    time: float,
    origin: Origin = Origin.TRIAGE,
    *,
    confirmed: bool = False,
) -> None:
    """Label messages, or with None clear their labels. A label from a mail program never replaces a later one."""
    wanted = set(map(int, ids))
    if origin is Origin.MAIL_PROGRAM:
        wanted -= {message_id for message_id, given in of_messages(connection, ids).items() if given.time > time}
    needing_row = wanted
    if label is None:  # only an imported label needs a row to hide it
        labelled = select(places.c.message_id).where(places.c.message_id.in_(among(ids)), places.c.label.is_not(None))
        needing_row = set(connection.scalars(labelled))
    row = UserLabel(label and label.value, confirmed, time, origin.value)
    write(connection, {message_id: row if message_id in needing_row else None for message_id in wanted})


def write(connection: Connection, rows: Mapping[int, UserLabel | None]) -> None:
    """Set or remove the rows of those of the messages that exist."""
    if not rows:
        return
    ids = messages.existing(connection, list(rows)).tolist()
    connection.execute(delete(user_labels).where(user_labels.c.message_id.in_(among(ids))))
    insert_rows(connection, insert(user_labels), [(one, *row) for one in ids if (row := rows[one])])
    meta.bump(connection, Change.LABELS)
