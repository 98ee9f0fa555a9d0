"""`triage rules`"""

from argparse import ArgumentParser, Namespace

from triage.actions import labelling
from triage.cli import printing
from triage.cli.options import LABELS, add_json, label_named
from triage.cli.printing import tell
from triage.engine.core import Engine
from triage.message import clean_text


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("label", nargs="?", choices=LABELS, help="none removes the rule")
    parser.add_argument("sender", nargs="?", metavar="SENDER")


def run(options: Namespace) -> None:
    if bool(options.label) != bool(options.sender):
        options.usage_error("give a label and a sender, or neither")
    with Engine(options.db, create=bool(options.sender)) as engine:
        if options.sender:
            tell(labelling.set_rule(engine, clean_text(options.sender), label_named(options.label)).description + ".")
        rows = [{"sender": sender, "label": label} for sender, label in labelling.rules(engine).items()]
    printing.table(rows, options.json)
