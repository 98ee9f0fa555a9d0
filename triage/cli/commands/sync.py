"""`triage sync`"""

from argparse import ArgumentParser, Namespace

from triage.actions import importing
from triage.actions.accounts import syncing
from triage.cli import account_support, printing, reading
from triage.cli.options import label_named
from triage.engine.core import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rest", choices=("ham",), help="label what is now in the inbox, or has no mark in a file")


def run(options: Namespace) -> bool:
    has_failed = False
    with Engine(options.db, create=False) as engine:
        if accounts := account_support.signed_in_accounts(engine):
            synced = syncing.sync_all(engine, account_support.show_progress, rest_is_ham=bool(options.rest))
            has_failed = account_support.report_failures(engine, synced.failures)
            if synced.added or len(synced.failures) < len(accounts):
                print(synced)
        if importing.changed_sources(engine):
            summary = importing.refresh(engine, label_named(options.rest), reading.show_progress)
            printing.progress("")
            print(f"Files: {summary}")
            has_failed |= reading.report_problems(summary)
        elif not accounts:
            print("No file has changed, and there is no mail account.")
    return has_failed
