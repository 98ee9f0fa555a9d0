"""`triage list`"""

from argparse import ArgumentParser, Namespace

from triage.cli import selection
from triage.cli.options import add_json
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    selection.add_arguments(parser)


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        snapshot = engine.retrain()
        selection.show(engine, snapshot, selection.selected(engine, snapshot, options), options.json)
