"""The list of categories: their names, colours and order."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from triage.errors import TriageError
from triage.message import clean_text
from triage.store import meta
from triage.store.categories.schema import categories, category_rules, imported_categories, source_tags, user_categories
from triage.store.meta import Change

MOST_CATEGORIES, LONGEST_NAME = 100, 100
COLOURS = ("blue", "green", "purple", "orange", "pink", "cyan", "yellow", "brown", "lime", "grey")
# These already mean something in the sidebar, in a search or on the command line.
_RESERVED = ("none", "unsorted", "spam", "ham")
DEPENDENT_TABLES = (user_categories, imported_categories, source_tags, category_rules)


class Category(NamedTuple):
    id: int
    name: str
    colour: str
    position: int


def every(connection: Connection) -> dict[int, Category]:
    """Return the categories by id, in the user's order."""
    rows = connection.execute(select(categories).order_by(categories.c.position, categories.c.id))
    return {row.id: Category(*row) for row in rows}


def named(among: Iterable[Category], name: str) -> Category | None:
    """Find a category, whatever the case and spacing of its name."""
    wanted = tidied(name).casefold()
    return next((category for category in among if category.name.casefold() == wanted), None)


def tidied(name: str) -> str:
    words = unicodedata.normalize("NFC", clean_text(name)).split()
    return "".join(letter for letter in " ".join(words) if unicodedata.category(letter) != "Cc").strip()


def checked_name(others: Iterable[Category], name: str) -> str:
    """Return a new name as it will be stored, or say why it cannot be had."""
    if not (name := tidied(name)):
        raise TriageError("A category needs a name.")
    if len(name) > LONGEST_NAME:
        raise TriageError(f"A category's name can have at most {LONGEST_NAME} characters.")
    if name.casefold() in _RESERVED:
        raise TriageError(f"“{name}” has a meaning of its own in Triage, so it cannot name a category.")
    if taken := named(others, name):
        raise TriageError(f"There is already a category “{taken.name}”.")
    return name


def check_room(existing: int) -> None:
    if existing >= MOST_CATEGORIES:
        raise TriageError(f"There can be at most {MOST_CATEGORIES} categories. Merge or remove some first.")


def add(connection: Connection, name: str) -> Category:
    """Put a new category last, in the colour that is used least."""
    others = list(every(connection).values())
    name = checked_name(others, name)
    check_room(len(others))
    colour = min(COLOURS, key=[other.colour for other in others].count)
    position = others[-1].position + 1 if others else 1
    new_id = connection.execute(insert(categories).values(name=name, colour=colour, position=position)).lastrowid
    meta.bump(connection, Change.CATEGORIES)
    return Category(new_id, name, colour, position)


def find_or_add(connection: Connection, name: str) -> Category:
    return named(every(connection).values(), name) or add(connection, name)


def change(connection: Connection, category: Category) -> None:
    connection.execute(update(categories).where(categories.c.id == category.id).values(category._asdict()))
    meta.bump(connection, Change.CATEGORIES)


def remove(connection: Connection, category_id: int, heir_id: int | None = None) -> None:
    """Remove a category. Its messages and rules pass to the heir, if there is one."""
    for table in DEPENDENT_TABLES if heir_id else ():
        connection.execute(update(table).where(table.c.category_id == category_id).values(category_id=heir_id))
    connection.execute(delete(categories).where(categories.c.id == category_id))
    meta.bump(connection, Change.CATEGORIES | Change.PLACES)
