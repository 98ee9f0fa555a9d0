"""`triage watch`"""

import queue
import time
from argparse import ArgumentParser, Namespace

from triage.accounts.errors import AccountError
from triage.actions import importing
from triage.actions.accounts import account as saved
from triage.actions.accounts import planning, watching
from triage.actions.accounts.moving import Outcome
from triage.actions.accounts.syncing import Synced
from triage.actions.accounts.watching import Event, Held, Watchers
from triage.cli import account_support, printing, reading
from triage.engine.core import Engine

_LOOK_SECONDS = 5  # for accounts that were added or removed meanwhile


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--tidy", action="store_true", help="move spam that arrives from now on to Junk")


def run(options: Namespace) -> bool:
    """Returns only once no account is left that can be watched."""
    events: queue.SimpleQueue[tuple[int, Event] | Exception] = queue.SimpleQueue()
    with Engine(options.db, create=False) as engine:
        watchers = Watchers(engine, lambda account: options.tidy, lambda *news: events.put(news), events.put)
        watchers.watch(accounts := account_support.required_accounts(engine))
        _say(f"Watching {', '.join(account.address for account in accounts)}. Stop with Ctrl+C.")
        if options.tidy:
            account_support.report_failures(engine, planning.obstacles(engine))
        files_due = 0.0
        try:
            while watchers.is_running or not events.empty():
                try:
                    news = events.get(timeout=_LOOK_SECONDS)
                except queue.Empty:
                    watchers.watch(saved.every(engine))
                    engine.release_memory()
                else:
                    if isinstance(news, Exception):
                        raise news
                    _report(engine, *news)
                if time.monotonic() > files_due:
                    files_due = time.monotonic() + watching.ROUND_SECONDS
                    _refresh_files(engine)
        finally:
            watchers.stop(seconds=2)
    return True


def _report(engine: Engine, account_id: int, event: Event) -> None:
    address = next((account.address for account in saved.every(engine) if account.id == account_id), "")
    if isinstance(event, AccountError):
        account_support.report_failures(engine, {account_id: event})
    elif isinstance(event, Held):
        _say(f"{address}: {event} Look at them with: triage tidy")
    elif not isinstance(event, Synced) or event.added or event.taught:
        _say(f"{address}: {event}")
    if isinstance(event, Outcome):
        account_support.report_failures(engine, event.failures)


def _refresh_files(engine: Engine) -> None:
    summary = importing.refresh(engine)
    if summary.added:
        _say(f"Files: {summary}")
        reading.report_problems(summary)


def _say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), printing.inert(text), flush=True)
