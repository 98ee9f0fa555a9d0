"""Choosing stored messages by options, and printing them."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from triage.actions.browsing import Browser, Ids, Query, View, in_view
from triage.actions.records import Record, stored_records
from triage.actions.search_language import Operator
from triage.actions.wording import percent
from triage.cli.printing import inert, json_lines, tell
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot

_VIEWS = ("spam", "ham", "unsure")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--only", choices=_VIEWS, help="by the label where there is one, else by the verdict")
    add("--except", choices=_VIEWS, dest="excluded", help="all but these; `--except spam` keeps the unsure")
    parser.add_argument("--category", metavar="NAME", help="filed or sorted there; also unsorted, or none")
    operators = " ".join(f"{operator}:" for operator in Operator)
    parser.add_argument("--search", default="", metavar="TEXT", help=f'words, "a phrase", OR, -word, {operators}')


def selected(engine: Engine, snapshot: Snapshot, options: Namespace) -> Ids:
    query = Query(View[(options.only or "all").upper()], search=options.search)
    wanted = ~in_view(snapshot, View[options.excluded.upper()]) if options.excluded else in_view(snapshot, View.ALL)
    if options.category is not None:
        wanted &= snapshot.categories.members_named(options.category)
    return Browser(engine).select(snapshot, query._replace(among=snapshot.table.ids[wanted]))


def name(options: Namespace) -> str:
    view = options.only or (f"all but {options.excluded}" if options.excluded else "all")
    view = f"{view} in {options.category}" if options.category else view
    return f"{view} matching {options.search}" if options.search else view


def show(engine: Engine, snapshot: Snapshot, ids: Ids, as_json: bool) -> None:
    print_records((record for _, record in stored_records(engine, snapshot, ids)), as_json)
    if needed := snapshot.still_needed():
        tell(needed)


def print_records(found: Iterable[Record], as_json: bool) -> None:
    if as_json:
        json_lines(found)
        return
    width = shutil.get_terminal_size((160, 0)).columns
    for record in found:
        status = f"{record['label']} (label)" if record["label"] else record["verdict"]
        parts = filter(None, (_category(record), record["sender"], record["subject"], record["text"][: 2 * width]))
        number = record["position"] if record["id"] is None else record["id"]
        said = " ".join(" | ".join(parts).split())
        print(inert(f"{number:>7}  {status:12} {percent(record['probability']):>6}  {said}")[:width])


def _category(record: Record) -> str | None:
    likely = record["likely_category"] and f"{record['likely_category']}? {percent(record['category_probability'])}"
    return f"[{name}]" if (name := record["category"] or likely) else None
