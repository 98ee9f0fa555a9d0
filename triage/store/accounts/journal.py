"""The journal of Triage's own moves: the intent is written first, then the act, then its confirmation."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from triage.store import meta
from triage.store.accounts.schema import copies, moves
from triage.store.bulk import SomeIds, among
from triage.store.meta import Change


class Cause(StrEnum):
    TIDY = "tidy"
    WATCHER = "watcher"
    UNDO = "undo"


class State(StrEnum):
    INTENDED = "intended"  # the command may or may not have reached the server
    SENT = "sent"  # the server said that it is done
    COPIED = "copied"  # the line was cut in mid-move, and both folders hold the mail
    DONE = "done"  # a sync has seen it leave one folder and arrive in the other
    UNDONE = "undone"
    OVERTAKEN = "overtaken"  # it was to be undone, but the user had moved the mail on


@dataclass
class Move:
    id: int | None
    tidy: int  # shared by the moves that were asked for together
    time: float
    cause: str
    state: str
    copy_id: int
    source_id: int
    target_id: int
    uidvalidity: int  # the source's
    listing: int  # the last one before the move
    was_moved_by_triage: bool  # into the source folder. An undo carries that of the move it undoes, to restore it.
    undoes: int | None = None
    original_uid: int | None = None  # of a move by copy, until the original is known to be expunged
    duplicate_id: int | None = None  # the copy in the target, while the state is COPIED


class TidyRow(NamedTuple):
    number: int
    time: float
    cause: str
    moved: int
    undoable: int


FINISHED = State.DONE, State.UNDONE, State.OVERTAKEN
_OPEN = State.INTENDED, State.SENT, State.COPIED
# A move can be undone while its mail lies where Triage put it.
_IS_UNDOABLE = (
    (moves.c.state == State.DONE)
    & (copies.c.folder_id == moves.c.target_id)
    & copies.c.uid.is_not(None)
    & copies.c.is_moved_by_triage
)


def next_tidy(connection: Connection) -> int:
    return (connection.scalar(select(func.max(moves.c.tidy))) or 0) + 1


def begin(connection: Connection, intended: list[Move]) -> None:
    """Record moves, in place of any earlier attempt on the same mail, and give them their ids."""
    if not intended:
        return
    same_mail = moves.c.copy_id.in_(among([move.copy_id for move in intended]))
    connection.execute(delete(moves).where(same_mail, moves.c.state.in_(_OPEN)))
    connection.execute(insert(moves), [vars(move) for move in intended])
    ids = {move.copy_id: move.id for move in _select(connection, same_mail & moves.c.state.in_(_OPEN))}
    for move in intended:
        move.id = ids[move.copy_id]


def save(connection: Connection, changed: Collection[Move]) -> None:
    if changed:
        assignments = ", ".join(f"{column.name} = :{column.name}" for column in list(moves.c)[1:])
        connection.exec_driver_sql(f"UPDATE moves SET {assignments} WHERE id = :id", list(map(vars, changed)))
        meta.bump(connection, Change.ACCOUNTS)


def set_state(connection: Connection, ids: SomeIds, state: State) -> None:
    if len(ids):
        connection.execute(update(moves).where(moves.c.id.in_(among(ids))).values(state=state.value))
        meta.bump(connection, Change.ACCOUNTS)


def remove(connection: Connection, dropped: Iterable[Move]) -> None:
    if ids := [move.id for move in dropped if move.id]:
        connection.execute(delete(moves).where(moves.c.id.in_(among(ids))))


def unconfirmed(connection: Connection, folder_ids: Collection[int]) -> list[Move]:
    return _select(connection, moves.c.state.in_(_OPEN) & moves.c.source_id.in_(folder_ids))


def unexpunged(connection: Connection, folder_ids: Collection[int]) -> list[Move]:
    """Return the finished moves whose originals may still lie in the source, marked as deleted."""
    is_left = moves.c.original_uid.is_not(None) & (moves.c.state == State.DONE)
    return _select(connection, is_left & moves.c.source_id.in_(folder_ids))


def by_id(connection: Connection, ids: SomeIds) -> list[Move]:
    return _select(connection, moves.c.id.in_(among(ids)))


def of_tidy(connection: Connection, tidy: int) -> list[Move]:
    return _select(connection, moves.c.tidy == tidy)


def undoable(connection: Connection, ids: SomeIds) -> set[int]:
    return set(connection.scalars(select(moves.c.id).join(copies).where(moves.c.id.in_(among(ids)), _IS_UNDOABLE)))


def last_tidy(connection: Connection) -> int | None:
    """Return the latest tidy that has not been taken back, even if it was cut short."""
    stands = (moves.c.cause != Cause.UNDO) & moves.c.state.in_((*_OPEN, State.DONE))
    number: int | None = connection.scalar(select(func.max(moves.c.tidy)).where(stands))
    return number


def tidies(connection: Connection) -> list[TidyRow]:
    """Return the tidies that moved anything, the latest first. Undos are not among them."""
    counts = func.count(), func.count().filter(_IS_UNDOABLE)
    query = select(moves.c.tidy, func.min(moves.c.time), moves.c.cause, *counts).join(copies)
    query = query.where(moves.c.cause != Cause.UNDO, moves.c.state.in_(FINISHED))
    return [TidyRow(*row) for row in connection.execute(query.group_by(moves.c.tidy).order_by(moves.c.tidy.desc()))]


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[Move]:
    return [Move(*row) for row in connection.execute(select(moves).where(condition).order_by(moves.c.id))]
