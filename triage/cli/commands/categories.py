"""`triage categories`"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable

import numpy as np

from triage.actions.categories import editing
from triage.actions.history import Edit
from triage.cli import printing
from triage.cli.options import add_json
from triage.engine.categories.snapshot import CategorySnapshot
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import clean_text


def _add(engine: Engine, name: str) -> Edit:
    return editing.add(engine, [name])


def _rename(engine: Engine, old: str, new: str) -> Edit:
    return editing.rename(engine, editing.find(engine, old).id, new)


def _remove(engine: Engine, name: str) -> Edit:
    return editing.remove(engine, editing.find(engine, name).id)


def _merge(engine: Engine, name: str, into: str) -> Edit:
    return editing.remove(engine, editing.find(engine, name).id, editing.find(engine, into).id)


def _colour(engine: Engine, name: str, colour: str) -> Edit:
    return editing.recolour(engine, editing.find(engine, name).id, colour.lower())


def _move(engine: Engine, name: str, place: str) -> Edit:
    if not (place.isdecimal() and len(place) < 10):
        raise TriageError("A place is a number, counted from 1.")
    return editing.move(engine, editing.find(engine, name).id, int(place))


def _rule(engine: Engine, name: str, sender: str) -> Edit:
    return editing.set_rules(engine, [sender], editing.id_or_none(engine, name))


# Each change, with its arguments and what it does.
_CHANGES: dict[str, tuple[Callable[..., Edit], str, str]] = {
    "add": (_add, "NAME", "make an empty category"),
    "rename": (_rename, "OLD NEW", "give it another name"),
    "remove": (_remove, "NAME", "remove it, and keep its messages"),
    "merge": (_merge, "NAME INTO", "pass its messages and rules to another, and remove it"),
    "colour": (_colour, "NAME COLOUR", ", ".join(editing.COLOURS)),
    "move": (_move, "NAME PLACE", "the first nine places are the window's keys 1 to 9"),
    "rule": (_rule, "NAME|none SENDER", "always sort an address, a number, @domain or list:ID into it"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("change", nargs="?", choices=_CHANGES, metavar="CHANGE", help="one of those below")
    parser.add_argument("arguments", nargs="*", metavar="ARGUMENT")
    parser.formatter_class = RawDescriptionHelpFormatter
    lines = (f"  {f'{name} {arguments}':24}{summary}" for name, (_, arguments, summary) in _CHANGES.items())
    parser.epilog = "\n".join(["changes:", *lines])


def run(options: Namespace) -> None:
    change, usage, _ = _CHANGES.get(options.change, (None, "", ""))
    if len(options.arguments) != len(usage.split()):
        options.usage_error(f"{options.change} takes {usage}")
    with Engine(options.db, create=change is _add) as engine:
        if change:
            printing.tell(change(engine, *map(clean_text, options.arguments)).description + ".")
        _print(engine.retrain().categories, options.json)


def _print(snapshot: CategorySnapshot, as_json: bool) -> None:
    table = snapshot.table.categories
    for category in snapshot.by_id.values():
        name, count = category.name, snapshot.counts[category.id]
        filed = int(np.count_nonzero(table.filed == category.id))
        rules = [pattern for pattern, category_id in table.rules.items() if category_id == category.id]
        if as_json:
            row = {"name": name, "colour": category.colour, "messages": count, "filed": filed, "rules": rules}
        else:
            row = {"name": name, "counts": f"{filed:,} filed, {count - filed:,} sorted by Triage"}
            row |= {"rules": f"always from {', '.join(rules)}"} if rules else {}
        printing.table([row], as_json)
    if not (snapshot.by_id or as_json):
        printing.tell("There are no categories yet. Make one with: triage categories add NAME")
