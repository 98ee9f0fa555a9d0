"""The options of the subcommands that read files, and their reports."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from triage.actions.importing import Summary
from triage.cli import printing
from triage.cli.options import positive
from triage.cli.printing import tell
from triage.errors import TriageError
from triage.formats import ROLES, AmbiguousTable, ReadOptions

_REMEDIES = {
    "columns": "Name the columns, for example --columns text=2,label=1.",
    "dates": "Add --dates day-first or --dates month-first.",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--columns", type=_column_numbers, metavar="text=N,...", help="a table's text, label, sender and date, from 1")
    add("--dates", choices=("day-first", "month-first"), help="how to read 01/02/2024 in a table")
    add(
        "--folder",
        type=_folder_role,
        action="append",
        default=[],
        metavar="NAME=ROLE",
        help=f"what a folder or label holds: {', '.join(ROLES)}",
    )


def columns(options: Namespace) -> ReadOptions | None:
    day_first = options.dates and options.dates == "day-first"
    chosen = ReadOptions(**options.columns or {}, day_first=day_first, folders=dict(options.folder) or None)
    return None if chosen == ReadOptions() else chosen


def report_error(error: TriageError) -> None:
    tell(f"triage: {error}" + (f" {_REMEDIES[error.about]}" if isinstance(error, AmbiguousTable) else ""))


def report_problems(summary: Summary) -> bool:
    for problem in summary.problems:
        tell(f"triage: {problem}")
    if summary.more_problems:
        tell(f"triage: And {summary.more_problems:,} more.")
    if summary.ambiguous:
        tell(_REMEDIES[summary.ambiguous.about])
    return bool(summary.problems)


def show_progress(share: float, summary: Summary) -> bool:
    printing.progress(f"{share:4.0%}  {summary.added + summary.already_there:,} messages")
    return True


def _folder_role(word: str) -> tuple[str, str]:
    name, _, role = word.rpartition("=")
    if not name or role not in ROLES:
        raise ArgumentTypeError(f"write it like Werbung=junk; the roles are {', '.join(ROLES)}")
    return name, role


def _column_numbers(word: str) -> dict[str, int]:
    picks = {name.strip(): number.strip() for name, _, number in (part.partition("=") for part in word.split(","))}
    if "text" not in picks or picks.keys() - {"text", "label", "sender", "date"}:
        raise ArgumentTypeError("write it like text=3,label=1,sender=2,date=4; only text is needed")
    return {name: positive(number) - 1 for name, number in picks.items()}
