"""`triage import`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import importing
from triage.actions.categories.importing import Filing
from triage.actions.importing import Labelling, Request
from triage.cli import printing, reading
from triage.cli.options import LABELS, label_named
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    reading.add_arguments(parser)
    parser.add_argument("--as", dest="label", choices=LABELS, help="label them all so, whatever their marks")
    parser.add_argument("--rest", choices=("ham",), help="label those that have no mark")
    filing = parser.add_mutually_exclusive_group()
    filing.add_argument("--category", metavar="NAME", help="also file them all under this category")
    filing.add_argument(
        "--make-categories", action="store_true", help="from your folders, Gmail labels or table labels"
    )
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")


def run(options: Namespace) -> bool:
    how = Labelling(not options.label, label_named(options.label) or label_named(options.rest))
    filing = Filing(options.category, options.make_categories)
    requests = [Request(path, how, reading.columns(options), filing=filing) for path in options.paths]
    with Engine(options.db) as engine:
        summary = importing.run(engine, requests, reading.show_progress)
    printing.progress("")
    print(summary)
    return reading.report_problems(summary)
