"""`triage sources`"""

from argparse import ArgumentParser, Namespace

from triage.actions import housekeeping
from triage.cli import printing
from triage.cli.options import add_json, add_yes, is_confirmed, positive
from triage.cli.printing import tell
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--remove", type=positive, metavar="ID", help="remove a source, with what it taught")
    add_yes(parser)


def run(options: Namespace) -> bool:
    with Engine(options.db, create=False) as engine:
        if options.remove:
            if not is_confirmed(options, f"Remove source {options.remove}, its messages and their labels?"):
                tell("Nothing was removed. Answer yes, or add --yes.")
                return True
            tell(f"Removed {housekeeping.remove_source(engine, options.remove):,} messages.")
        rows = [
            {"id": source.id, "messages": source.size, "path": source.path} for source in housekeeping.sources(engine)
        ]
        printing.table(rows, options.json)
        return False
