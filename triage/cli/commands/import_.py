"""`triage import`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from triage.actions import importing, preview
from triage.actions.categories.importing import Filing
from triage.actions.importing import Labelling, Request
from triage.cli import printing, reading
from triage.cli.options import LABELS, label_named
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.formats import FolderInfo


def add_arguments(parser: ArgumentParser) -> None:
    reading.add_arguments(parser)
    parser.add_argument("--as", dest="label", choices=LABELS, help="label them all so, whatever their marks")
    parser.add_argument("--rest", choices=("ham",), help="label those that have no mark")
    filing = parser.add_mutually_exclusive_group()
    filing.add_argument("--category", metavar="NAME", help="also file them all under this category")
    filing.add_argument(
        "--make-categories", action="store_true", help="from your folders, Gmail labels or table labels"
    )
    parser.add_argument("--list-folders", action="store_true", help="only list the folders and labels, with counts")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")


def run(options: Namespace) -> bool:
    if options.list_folders:
        printing.table([folder._asdict() for folder in _folders(options)], as_json=False)
        return False
    _require_named_folders(options)
    how = Labelling(not options.label, label_named(options.label) or label_named(options.rest))
    filing = Filing(options.category, options.make_categories)
    requests = [Request(path, how, reading.columns(options), filing=filing) for path in options.paths]
    with Engine(options.db) as engine:
        summary = importing.run(engine, requests, reading.show_progress)
    printing.progress("")
    print(summary)
    return reading.report_problems(summary)


def _folders(options: Namespace) -> list[FolderInfo]:
    return [folder for path in options.paths for folder in preview.folders_in(path, reading.columns(options))]


def _require_named_folders(options: Namespace) -> None:
    """With --rest ham, a mistyped name would turn a whole junk folder into ham."""
    found = [f"{folder.name.casefold()}/" for folder in _folders(options)] if options.folder else []
    for name, _ in options.folder:
        if not any(path.startswith(f"{name.casefold()}/") for path in found):
            raise TriageError(f"There is no folder or label {name!r}, so nothing was imported. See --list-folders.")
