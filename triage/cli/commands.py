"""What each subcommand does."""

import io
import os
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from triage import formats
from triage.actions import explaining, exporting, housekeeping, importing, labelling
from triage.actions.browsing import Browser, Ids, Query, View
from triage.actions.classifying import Classifier
from triage.actions.importing import Labelling, Request, Summary
from triage.actions.records import stored_records
from triage.actions.reports import evaluating
from triage.actions.review import questions
from triage.cli import printing
from triage.cli.printing import tell
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.errors import TriageError
from triage.formats import AmbiguousTable, Columns, Entry, Reading, UnknownFormat
from triage.message import Label, clean_text

_REMEDIES = {
    "columns": "Name the columns, for example --columns text=2,label=1.",
    "dates": "Add --dates day-first or --dates month-first.",
}


def run(options: Namespace) -> int:
    failed: bool | None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        if options.command == "evaluate":  # given a file, it needs no database
            failed = _evaluate(options)
        else:
            with _engine(options) as engine:
                failed = _COMMANDS[options.command](engine, options)
        sys.stdout.flush()
    except TriageError as error:
        _complain(error)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        tell(f"triage: {error.strerror}.")
        return 1
    except KeyboardInterrupt:
        tell("Stopped. What was saved before is kept.")
        return 130
    return int(bool(failed))


@contextmanager
def _engine(options: Namespace) -> Iterator[Engine]:
    """Open the database. Only a command that adds to it makes one."""
    if options.command == "classify" and options.db and not options.db.exists():
        tell(f"There is no database at {options.db}, so no labels were learned from.")
        with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "empty.db")) as engine:
            yield engine
    else:
        with Engine(options.db, create=options.command == "import" or bool(getattr(options, "sender", None))) as engine:
            yield engine


def _complain(error: TriageError) -> None:
    tell(f"triage: {error}" + (f" {_REMEDIES[error.about]}" if isinstance(error, AmbiguousTable) else ""))


def _label_named(name: str) -> Label | None:
    return None if name == "none" else Label(name)


def _columns(options: Namespace) -> Columns | None:
    day_first = options.dates and options.dates == "day-first"
    return Columns(**options.columns or {}, day_first=day_first) if options.columns or options.dates else None


def _chosen(engine: Engine, snapshot: Snapshot, options: Namespace) -> Ids:
    return Browser(engine).select(snapshot, Query(View[(options.only or "all").upper()], search=options.search))


def _show(engine: Engine, snapshot: Snapshot, ids: Ids, options: Namespace) -> None:
    printing.records((record for _, record in stored_records(engine, snapshot, ids)), options.json)
    if needed := snapshot.still_needed():
        tell(needed)


def _report_problems(summary: Summary) -> bool:
    for problem in summary.problems:
        tell(f"triage: {problem}")
    if summary.ambiguous:
        tell(_REMEDIES[summary.ambiguous.about])
    return bool(summary.problems)


def _import(engine: Engine, options: Namespace) -> bool:
    if options.label:
        how = Labelling(
            use_imported_labels=False, unmarked=_label_named(options.label) or (options.rest and Label(options.rest))
        )
    else:
        how = Labelling(use_imported_labels=True, unmarked=options.rest and Label(options.rest))
    summary = importing.run(
        engine, [Request(path, how, _columns(options)) for path in options.paths], printing.progress
    )
    printing.end_progress()
    print(summary)
    return _report_problems(summary)


def _list(engine: Engine, options: Namespace) -> None:
    snapshot = engine.retrain()
    _show(engine, snapshot, _chosen(engine, snapshot, options), options)


def _next(engine: Engine, options: Namespace) -> None:
    trained = engine.train()
    _show(engine, Snapshot(trained.table, trained), questions.next_questions(trained, options.n), options)


def _suspects(engine: Engine, options: Namespace) -> None:
    snapshot = engine.retrain()
    _show(engine, snapshot, snapshot.suspects, options)


def _label(engine: Engine, options: Namespace) -> None:
    edit = labelling.label(engine, options.ids, _label_named(options.label), confirmed=options.confirm)
    print(f"{edit.description}.")


def _classify(engine: Engine, options: Namespace) -> bool:
    classifier, summary, failed = Classifier(engine), Summary(), False
    for name in options.paths:
        entries = _standard_input(_columns(options)) if name == "-" else engine.read(Path(name), _columns(options))
        try:
            printing.records(classifier.records(clean_text(name), entries, summary.note), options.json)
        except TriageError as error:
            _complain(error)
            failed = True
    for needed in filter(None, map(classifier.table.still_needed, classifier.kinds_met)):
        tell(needed)
    return _report_problems(summary) or failed


def _standard_input(columns: Columns | None) -> Iterator[Entry]:
    """Read a file of any known format, or else plain text as one message."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "standard input")
        with path.open("wb") as spool:
            shutil.copyfileobj(sys.stdin.buffer, spool)
        try:
            yield from Reading(path, columns)
        except UnknownFormat:
            text = path.read_text("utf-8", errors="replace").strip()
            if not text or "\0" in text:
                raise
            yield formats.pasted(text)


def _explain(engine: Engine, options: Namespace) -> None:
    if (explained := explaining.explain_stored(engine, engine.retrain(), options.id)) is None:
        raise TriageError(f"There is no message {options.id}.")
    printing.explanation(explained, options.json)


def _rules(engine: Engine, options: Namespace) -> None:
    if options.sender:
        tell(labelling.set_rule(engine, clean_text(options.sender), _label_named(options.label)).description + ".")
    printing.table(
        [{"sender": sender, "label": label} for sender, label in labelling.rules(engine).items()], options.json
    )


def _evaluate(options: Namespace) -> bool:
    if options.path:
        marked = evaluating.file_sample(Reading(options.path, _columns(options)))
    else:
        with Engine(options.db, create=False) as engine:
            marked = [
                message for kind in engine.snapshot().table.kinds for message in evaluating.stored_sample(engine, kind)
            ]
    models = evaluating.MODELS if options.model == "all" else [options.model]
    printing.results(evaluating.evaluate(marked, models), options.json)
    return False


def _export(engine: Engine, options: Namespace) -> None:
    snapshot = engine.retrain()
    print(printing.inert(exporting.export(engine, snapshot, _chosen(engine, snapshot, options), options.out)))


def _sources(engine: Engine, options: Namespace) -> bool:
    if options.remove:
        question = f"Remove source {options.remove}, its messages and their labels? [y/N] "
        if not (options.yes or (sys.stdin.isatty() and input(question).lower() in ("y", "yes"))):
            tell("Nothing was removed. Answer yes, or add --yes.")
            return True
        tell(f"Removed {housekeeping.remove_source(engine, options.remove):,} messages.")
    found = housekeeping.sources(engine)
    printing.table([{"id": source.id, "messages": source.size, "path": source.path} for source in found], options.json)
    return False


def _backup(engine: Engine, options: Namespace) -> None:
    housekeeping.back_up(engine, options.out)
    print(printing.inert(f"Backed up to {options.out}."))


# Each says whether something could not be read.
_COMMANDS: dict[str, Callable[[Engine, Namespace], bool | None]] = {
    "import": _import,
    "list": _list,
    "next": _next,
    "suspects": _suspects,
    "label": _label,
    "classify": _classify,
    "explain": _explain,
    "rules": _rules,
    "export": _export,
    "sources": _sources,
    "backup": _backup,
}
