"""Undo and redo. An edit takes back only what it wrote, and never another writer's newer word."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from triage.engine.core import Engine
from triage.store.bulk import Ids
from triage.store.meta import Change

_MOST_STEPS = 1000

_Key = TypeVar("_Key")
_Row = TypeVar("_Row")
Step = Callable[[Connection], None]


class Edit(NamedTuple):
    """A write that has been made, and how to undo and redo it."""

    description: str
    ids: Ids
    apply: Step
    revert: Step
    changed: Change


def reversible(
    read: Callable[[Connection], Mapping[_Key, _Row]],
    write: Callable[[Connection, dict[_Key, _Row | None]], None],
    before: Mapping[_Key, _Row],
    after: Mapping[_Key, _Row],
) -> tuple[Step, Step]:
    """Return the redo and undo of a change to some rows. Each leaves alone the rows that have been changed since."""

    def swap(connection: Connection, expected: Mapping[_Key, _Row], wanted: Mapping[_Key, _Row]) -> None:
        now, keys = read(connection), {*expected, *wanted}
        write(
            connection, {key: wanted.get(key) for key in keys if now.get(key) == expected.get(key) != wanted.get(key)}
        )

    return lambda connection: swap(connection, before, after), lambda connection: swap(connection, after, before)


class History:
    """Use it from one thread only."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._done: list[Edit] = []
        self._undone: list[Edit] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    def record(self, edit: Edit) -> Edit:
        self._done, self._undone = [*self._done[1 - _MOST_STEPS :], edit], []
        return edit

    def undo(self) -> Edit | None:
        return self._move(self._done, self._undone, lambda edit: edit.revert)

    def redo(self) -> Edit | None:
        return self._move(self._undone, self._done, lambda edit: edit.apply)

    def clear(self) -> None:
        self._done, self._undone = [], []

    def _move(self, source: list[Edit], target: list[Edit], step: Callable[[Edit], Step]) -> Edit | None:
        if not source:
            return None
        with self._engine.database.writing() as connection:
            step(source[-1])(connection)
        target.append(source.pop())
        return target[-1]
