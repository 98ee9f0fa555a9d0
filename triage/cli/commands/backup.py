"""`triage backup`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import housekeeping
from triage.cli.printing import inert
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        housekeeping.back_up(engine, options.out)
        print(inert(f"Backed up to {options.out}."))
