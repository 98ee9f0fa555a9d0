"""`triage restore`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import housekeeping
from triage.cli.printing import inert


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("backup", type=Path, metavar="BACKUP")


def run(options: Namespace) -> None:
    print(inert(housekeeping.restore(options.backup, options.db)))
