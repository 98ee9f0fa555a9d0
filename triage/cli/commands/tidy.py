"""`triage tidy`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from triage.actions.accounts import account as saved
from triage.actions.accounts import planning, syncing, tidying
from triage.actions.accounts.moving import Outcome
from triage.actions.accounts.planning import Step
from triage.cli import account_support, printing
from triage.cli.options import add_json, add_yes, is_confirmed, positive
from triage.cli.printing import tell
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_yes(parser)
    parser.add_argument("--dry-run", action="store_true", help="show what would be moved, and move nothing")
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--undo", nargs="?", const=0, type=positive, metavar="N", help="take back the last tidy, or tidy N"
    )
    what.add_argument("--history", action="store_true", help="list the past tidies")


def run(options: Namespace) -> bool:
    with Engine(options.db, create=False) as engine:
        if options.history:
            printing.table(list(map(_history_row, tidying.past_tidies(engine))), options.json)
            return False
        account_support.required_accounts(engine)
        if options.undo is not None:
            return _undo(engine, options)
        if options.yes and not options.dry_run:
            return _report(engine, tidying.tidy(engine, None, account_support.show_progress), options)
        return _show_plan(engine, options)


def _show_plan(engine: Engine, options: Namespace) -> bool:
    failures = syncing.sync_all(engine, account_support.show_progress).failures
    has_failed = account_support.report_failures(engine, failures)
    steps = [step for step in planning.plan(engine, engine.retrain()) if step.source.account_id not in failures]
    _print(engine, steps, options)
    has_failed |= account_support.report_failures(engine, planning.obstacles(engine))
    if options.dry_run or not steps:
        tell(f"Would move {planning.described(steps)}." if steps else "There is nothing to move.")
        return has_failed
    if not is_confirmed(options, printing.inert(f"Move {planning.described(steps)}?")):
        tell("Nothing was moved. Answer yes, or add --yes.")
        return True
    outcome = tidying.tidy(engine, steps, account_support.show_progress)
    return _report(engine, outcome, None) or has_failed


def _undo(engine: Engine, options: Namespace) -> bool:
    number = options.undo or tidying.last_tidy(engine)
    if not number or (options.undo and number not in {tidy.number for tidy in tidying.past_tidies(engine)}):
        tell(f"There is no tidy {options.undo or 'to undo'}.")
        return bool(options.undo)
    if options.dry_run:
        steps = [move.reversal for move in tidying.moves_of(engine, number) if move.is_undoable]
        _print(engine, steps, options)
        tell(f"Would move back {planning.described(steps)}.")
        return False
    return _report(engine, tidying.undo(engine, number, None, account_support.show_progress), options)


def _report(engine: Engine, outcome: Outcome, options: Namespace | None) -> bool:
    """With `options`, also list what was moved."""
    has_failed = account_support.report_failures(engine, outcome.failures)
    if options:
        _print(engine, outcome.moved, options)
    tell(str(outcome))
    return has_failed or bool(outcome.unconfirmed)


def _print(engine: Engine, steps: Sequence[Step], options: Namespace) -> None:
    addresses = {account.id: account.address for account in saved.every(engine)}
    listings = planning.listings(engine, steps)
    rows = [
        {
            "id": step.message_id,
            "account": addresses.get(step.source.account_id),
            "from": step.source.name,
            "to": step.target.name,
            "sender": listing.sender or "",
            "subject": listing.subject or "",
        }
        for step in steps
        if (listing := listings.get(step.message_id))
    ]
    printing.table(rows, options.json)


def _history_row(tidy: tidying.TidyRow) -> dict[str, object]:
    when = account_support.timestamp(tidy.time)
    return {"tidy": tidy.number, "time": when, "by": tidy.cause, "moved": tidy.moved, "undoable": tidy.undoable}
