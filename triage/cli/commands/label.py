"""`triage label`"""

from argparse import ArgumentParser, Namespace

from triage.actions import labelling
from triage.cli.options import LABELS, label_named, positive
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("label", choices=LABELS)
    parser.add_argument("--confirm", action="store_true", help="never list these among the suspects")
    parser.add_argument("ids", nargs="+", type=positive, metavar="ID")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        edit = labelling.label(engine, options.ids, label_named(options.label), confirmed=options.confirm)
        print(f"{edit.description}.")
