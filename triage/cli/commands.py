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
from triage.cli import printing
from triage.cli.printing import tell
from triage.errors import TriageError
from triage.formats import AmbiguousTable, Columns, Entry, Reading, UnknownFormat
from triage.inbox import evaluating, explaining, exporting, housekeeping, importing, labelling, review
from triage.inbox.browsing import Browser, Ids, Query, View
from triage.inbox.classifying import Classifier
from triage.inbox.importing import Labelling, Request, Summary
from triage.inbox.records import stored_records
from triage.inbox.service import Inbox
from triage.inbox.snapshot import Snapshot
from triage.message import Label, tidy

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
            with _inbox(options) as inbox:
                failed = _COMMANDS[options.command](inbox, options)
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
def _inbox(options: Namespace) -> Iterator[Inbox]:
    """Open the database. Only a command that adds to it makes one."""
    if options.command == "classify" and options.db and not options.db.exists():
        tell(f"There is no database at {options.db}, so no labels were learned from.")
        with tempfile.TemporaryDirectory() as folder, Inbox(Path(folder, "empty.db")) as inbox:
            yield inbox
    else:
        with Inbox(options.db, create=options.command == "import" or bool(getattr(options, "sender", None))) as inbox:
            yield inbox


def _complain(error: TriageError) -> None:
    tell(f"triage: {error}" + (f" {_REMEDIES[error.about]}" if isinstance(error, AmbiguousTable) else ""))


def _label_named(name: str) -> Label | None:
    return None if name == "none" else Label(name)


def _columns(options: Namespace) -> Columns | None:
    day_first = options.dates and options.dates == "day-first"
    return Columns(**options.columns or {}, day_first=day_first) if options.columns or options.dates else None


def _chosen(inbox: Inbox, snapshot: Snapshot, options: Namespace) -> Ids:
    return Browser(inbox).select(snapshot, Query(View[(options.only or "all").upper()], search=options.search))


def _show(inbox: Inbox, snapshot: Snapshot, ids: Ids, options: Namespace) -> None:
    printing.records((record for _, record in stored_records(inbox, snapshot, ids)), options.json)
    if needed := snapshot.still_needed():
        tell(needed)


def _report_problems(summary: Summary) -> bool:
    for problem in summary.problems:
        tell(f"triage: {problem}")
    if summary.ambiguous:
        tell(_REMEDIES[summary.ambiguous.about])
    return bool(summary.problems)


def _import(inbox: Inbox, options: Namespace) -> bool:
    if options.label:
        how = Labelling(use_marks=False, unmarked=_label_named(options.label) or (options.rest and Label(options.rest)))
    else:
        how = Labelling(use_marks=True, unmarked=options.rest and Label(options.rest))
    summary = importing.run(inbox, [Request(path, how, _columns(options)) for path in options.paths], printing.progress)
    printing.end_progress()
    print(summary)
    return _report_problems(summary)


def _list(inbox: Inbox, options: Namespace) -> None:
    snapshot = inbox.retrain()
    _show(inbox, snapshot, _chosen(inbox, snapshot, options), options)


def _next(inbox: Inbox, options: Namespace) -> None:
    judgement = inbox.judged()
    _show(inbox, Snapshot(judgement.state, judgement), review.next_questions(judgement, options.n), options)


def _suspects(inbox: Inbox, options: Namespace) -> None:
    snapshot = inbox.retrain()
    _show(inbox, snapshot, snapshot.suspects, options)


def _label(inbox: Inbox, options: Namespace) -> None:
    edit = labelling.label(inbox, options.ids, _label_named(options.label), confirmed=options.confirm)
    print(f"{edit.description}.")


def _classify(inbox: Inbox, options: Namespace) -> bool:
    classifier, summary, failed = Classifier(inbox), Summary(), False
    for name in options.paths:
        entries = _standard_input(_columns(options)) if name == "-" else inbox.read(Path(name), _columns(options))
        try:
            printing.records(classifier.records(tidy(name), entries, summary.note), options.json)
        except TriageError as error:
            _complain(error)
            failed = True
    for needed in filter(None, map(classifier.state.still_needed, classifier.kinds_met)):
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


def _explain(inbox: Inbox, options: Namespace) -> None:
    if (account := explaining.account(inbox, inbox.retrain(), options.id)) is None:
        raise TriageError(f"There is no message {options.id}.")
    printing.account(account, options.json)


def _rules(inbox: Inbox, options: Namespace) -> None:
    if options.sender:
        tell(labelling.set_rule(inbox, tidy(options.sender), _label_named(options.label)).description + ".")
    printing.table(
        [{"sender": sender, "label": label} for sender, label in labelling.rules(inbox).items()], options.json
    )


def _evaluate(options: Namespace) -> bool:
    if options.path:
        marked = evaluating.file_sample(Reading(options.path, _columns(options)))
    else:
        with Inbox(options.db, create=False) as inbox:
            marked = [
                message for kind in inbox.snapshot().state.kinds for message in evaluating.stored_sample(inbox, kind)
            ]
    models = evaluating.MODELS if options.model == "all" else [options.model]
    printing.results(evaluating.evaluate(marked, models), options.json)
    return False


def _export(inbox: Inbox, options: Namespace) -> None:
    snapshot = inbox.retrain()
    print(printing.inert(exporting.export(inbox, snapshot, _chosen(inbox, snapshot, options), options.out)))


def _sources(inbox: Inbox, options: Namespace) -> bool:
    if options.remove:
        question = f"Remove source {options.remove}, its messages and their labels? [y/N] "
        if not (options.yes or (sys.stdin.isatty() and input(question).lower() in ("y", "yes"))):
            tell("Nothing was removed. Answer yes, or add --yes.")
            return True
        tell(f"Removed {housekeeping.remove_source(inbox, options.remove):,} messages.")
    found = housekeeping.sources(inbox)
    printing.table([{"id": source.id, "messages": source.size, "path": source.path} for source in found], options.json)
    return False


def _backup(inbox: Inbox, options: Namespace) -> None:
    housekeeping.back_up(inbox, options.out)
    print(printing.inert(f"Backed up to {options.out}."))


# Each says whether something could not be read.
_COMMANDS: dict[str, Callable[[Inbox, Namespace], bool | None]] = {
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
