"""What the commands about accounts share: asking for secrets, showing progress and telling of failures."""

import getpass
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from triage.accounts import credentials
from triage.accounts.errors import AccountError, SignInNeeded
from triage.accounts.login import Login
from triage.actions.accounts import account as saved
from triage.actions.accounts.account import Account
from triage.cli import printing
from triage.cli.printing import tell
from triage.engine.core import Engine


def ask_secret(login: Login) -> str:
    """Ask for the password, or with OAuth send the user to their browser."""
    if not login.oauth_provider:
        return _ask_hidden(f"Password for {login.address}: ")
    from triage.accounts import oauth

    client_secret = _ask_hidden("Client secret: ") if login.oauth_provider == "google" else ""
    return str(oauth.authorize(login, client_secret, lambda url: tell(f"Sign in at:\n{url}"), lambda: False))


def signed_in_accounts(engine: Engine) -> list[Account]:
    """Return the accounts, after asking for each secret that is not saved."""
    accounts = saved.every(engine)
    for login in (account.login for account in accounts):
        if not credentials.has_secret(login) and (sys.stdin.isatty() or not login.oauth_provider):
            credentials.hold(login, ask_secret(login))
    return accounts


def required_accounts(engine: Engine) -> list[Account]:
    if accounts := signed_in_accounts(engine):
        return accounts
    raise AccountError("There is no mail account yet. Add one with: triage accounts add ADDRESS")


def show_progress(activity: str, share: float) -> None:
    printing.progress(activity)


def report_failures(engine: Engine, failures: Mapping[int, AccountError]) -> bool:
    printing.progress("")
    for account in saved.every(engine):
        if error := failures.get(account.id):
            hint = f" To sign in again: triage accounts add {account.address}" * isinstance(error, SignInNeeded)
            tell(f"triage: {account.address}: {error}{hint}")
    return bool(failures)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")


def _ask_hidden(prompt: str) -> str:
    with suppress(EOFError):
        return getpass.getpass(printing.inert(prompt)) if sys.stdin.isatty() else input()
    return ""
