"""`triage categorize`"""

from argparse import ArgumentParser, Namespace

from triage.actions.categories import editing
from triage.cli.options import positive
from triage.cli.printing import inert
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a category, or none for messages that belong to no category")
    parser.add_argument("ids", nargs="+", type=positive, metavar="ID")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        edit = editing.file(engine, options.ids, editing.id_or_none(engine, options.name))
        print(inert(f"{edit.description}."))
