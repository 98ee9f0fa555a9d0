"""`triage export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import exporting
from triage.cli import selection
from triage.cli.printing import inert
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    selection.add_arguments(parser)
    parser.add_argument("out", type=Path, metavar="OUT")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        snapshot = engine.retrain()
        ids = selection.selected(engine, snapshot, options)
        print(inert(exporting.export(engine, snapshot, ids, options.out, view_name=selection.name(options))))
