"""`triage classify`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import cast

from triage import formats
from triage.actions.classifying import Classifier
from triage.actions.importing import Summary
from triage.cli import reading, selection
from triage.cli.options import add_json
from triage.cli.printing import tell
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.files import temporary_folder
from triage.formats import Entry, Reading, ReadOptions, UnknownFormat
from triage.message import clean_text


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    reading.add_arguments(parser)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="- is standard input")


def run(options: Namespace) -> bool:
    with _engine(options.db) as engine:
        classifier, summary, columns, failed = Classifier(engine), Summary(), reading.columns(options), False
        for name in options.paths:
            entries = _standard_input(columns) if name == "-" else engine.read(Path(name), columns)
            try:
                selection.print_records(classifier.records(clean_text(name), entries, summary.note), options.json)
            except TriageError as error:
                reading.report_error(error)
                failed = True
        for needed in classifier.still_needed():
            tell(needed)
        return reading.report_problems(summary) or failed


@contextmanager
def _engine(path: Path | None) -> Iterator[Engine]:
    if path and not path.exists():
        tell(f"There is no database at {path}, so no labels were learned from.")
        with temporary_folder() as folder, Engine(folder / "empty.db") as engine:
            yield engine
    else:
        with Engine(path, create=False) as engine:
            yield engine


def _standard_input(columns: ReadOptions | None) -> Iterator[Entry]:
    """Read a file of any known format, or else plain text as one message."""
    with temporary_folder() as folder:
        path = folder / "standard input"
        with path.open("wb") as spool:
            # One system call at a time: `read` makes several, and would miss a signal that came between them.
            while piece := cast(BufferedReader, sys.stdin.buffer).read1():
                spool.write(piece)
        try:
            yield from Reading(path, columns)
        except UnknownFormat:
            text = formats.to_text(path.read_bytes()).strip()
            if not text or "\0" in text:
                raise
            yield formats.pasted(text)
