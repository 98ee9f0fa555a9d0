"""`triage export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import exporting
from triage.actions.categories.exporting import export_each
from triage.cli import selection
from triage.cli.printing import inert
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    selection.add_arguments(parser)
    parser.add_argument("--each-category", action="store_true", help="write a file for each into the folder OUT")
    parser.add_argument("out", type=Path, metavar="OUT")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        snapshot = engine.retrain()
        ids = selection.selected(engine, snapshot, options)
        if options.each_category:
            print(inert(export_each(engine, snapshot, ids, options.out)))
        else:
            print(inert(exporting.export(engine, snapshot, ids, options.out, view_name=selection.name(options))))
