"""Make, change and remove categories, and file messages in them. Every edit can be undone."""

import time
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from sqlalchemy import Connection

from triage.actions.history import Edit, reversible
from triage.actions.labelling import rule_changes
from triage.actions.wording import listed
from triage.addresses import list_of
from triage.engine.categories.snapshot import NONE
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import Message
from triage.store import messages
from triage.store.bulk import SomeIds
from triage.store.categories import categories, filing, rows
from triage.store.categories.categories import COLOURS as COLOURS
from triage.store.categories.categories import LONGEST_NAME as LONGEST_NAME
from triage.store.categories.categories import Category as Category
from triage.store.meta import Change

USUAL_NAMES = ("Personal", "Receipts", "Newsletters", "Codes")


def find(engine: Engine, name: str) -> Category:
    with engine.database.reading() as connection:
        if category := categories.named(categories.every(connection).values(), name):
            return category
    raise TriageError(f"There is no category “{name}”.")


def id_or_none(engine: Engine, name: str) -> int | None:
    return None if name.casefold() == NONE else find(engine, name).id


def add(engine: Engine, names: Iterable[str]) -> Edit:
    def write(connection: Connection) -> str:
        return f"Added {listed([categories.add(connection, name).name for name in names])}"

    return _edit(engine, write)


def rename(engine: Engine, category_id: int, name: str) -> Edit:
    def write(connection: Connection) -> str:
        old, others = _existing(connection, category_id), categories.every(connection)
        del others[category_id]
        new = old._replace(name=categories.checked_name(others.values(), name))
        categories.change(connection, new)
        return f"Renamed {old.name} to {new.name}"

    return _edit(engine, write)


def recolour(engine: Engine, category_id: int, colour: str) -> Edit:
    def write(connection: Connection) -> str:
        if colour not in COLOURS:
            raise TriageError(f"The colours are {listed(COLOURS)}.")
        category = _existing(connection, category_id)
        categories.change(connection, category._replace(colour=colour))
        return f"Coloured {category.name} {colour}"

    return _edit(engine, write)


def move(engine: Engine, category_id: int, position: int) -> Edit:
    """Move a category to a place in the list, counted from 1. The first nine places are the keys."""

    def write(connection: Connection) -> str:
        moved = _existing(connection, category_id)
        order = [other for other in categories.every(connection).values() if other != moved]
        order.insert(min(max(position - 1, 0), len(order)), moved)
        for number, category in enumerate(order, 1):
            categories.change(connection, category._replace(position=number))
        return f"Moved {moved.name} to place {order.index(moved) + 1}"

    return _edit(engine, write)


def remove(engine: Engine, category_id: int, heir_id: int | None = None) -> Edit:
    """Remove a category, or with an heir merge it into that. No message is removed."""

    def write(connection: Connection) -> str:
        name, heir = _existing(connection, category_id).name, heir_id and _existing(connection, heir_id)
        if heir_id == category_id:
            raise TriageError(f"{name} cannot be merged into itself.")
        categories.remove(connection, category_id, heir_id)
        return f"Merged {name} into {heir.name}" if heir else f"Removed the category {name}"

    return _edit(engine, write, partial(filing.in_category, category_id=category_id))


def file(engine: Engine, ids: SomeIds, category_id: int | None) -> Edit:
    """File messages, or with None say that they belong to no category. Both teach."""
    return _file(engine, ids, lambda connection: _existing(connection, category_id) if category_id else None)


def file_in_new(engine: Engine, ids: SomeIds, name: str) -> Edit:
    """Make a category, unless there is one of that name, and file messages in it."""
    return _file(engine, ids, partial(categories.find_or_add, name=name))


def _file(engine: Engine, ids: SomeIds, choose: Callable[[Connection], Category | None]) -> Edit:
    ids = np.unique(np.asarray(ids, np.int64))

    def write(connection: Connection) -> str:
        if len(unknown := np.setdiff1d(ids, messages.existing(connection, ids))):
            raise TriageError(f"There is no message {unknown[0]}. Nothing was changed.")
        category = choose(connection)
        filing.give(connection, ids, category.id if category else None, time.time())
        many = f" {len(ids):,} messages" if len(ids) > 1 else ""
        return f"Filed{many} under {category.name if category else 'no category'}"

    return _edit(engine, write, lambda _: ids)


def set_rules(engine: Engine, senders: Iterable[str], category_id: int | None) -> Edit:
    """Always sort the messages of some senders, "@domain"s or "list:ID"s into a category. None removes their rules."""

    def write(connection: Connection) -> str:
        name = _existing(connection, category_id).name if category_id else ""
        changes, description = rule_changes(filing.rules(connection), senders, category_id, name)
        filing.write_rules(connection, changes)
        return description

    return _edit(engine, write)


def list_patterns(message: Message) -> list[str]:
    """Return the pattern for a rule about a mail's list, if it came through one."""
    return [f"list:{list_id}"] if (list_id := list_of(message)) else []


def _existing(connection: Connection, category_id: int) -> Category:
    if (category := categories.every(connection).get(category_id)) is None:
        raise TriageError("That category has been removed. Nothing was changed.")
    return category


def _edit(
    engine: Engine, write: Callable[[Connection], str], touched: Callable[[Connection], SomeIds] = lambda _: ()
) -> Edit:
    """Run `write`, which describes what it did. `touched` gives the messages whose filing it may change."""
    with engine.database.writing() as connection:
        ids = np.asarray(touched(connection), np.int64)
        read = partial(rows.read, ids=ids)
        before = read(connection)
        description = write(connection)
        after = read(connection)
    return Edit(description, ids, *reversible(read, rows.write, before, after), Change.CATEGORIES)
