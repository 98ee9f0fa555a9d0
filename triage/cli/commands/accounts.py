"""`triage accounts`"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from triage.accounts import credentials, providers
from triage.accounts.discovery import discover
from triage.accounts.errors import AccountError
from triage.accounts.login import STARTTLS_PORT, TLS_PORT, Login, Server, checked_address, read_certificates
from triage.actions.accounts import account as saved
from triage.actions.accounts import managing
from triage.actions.accounts.account import Account, Settings
from triage.actions.accounts.folders import CHOOSABLE_ROLES, FolderChoice, Role
from triage.cli import account_support, printing
from triage.cli.options import add_json, add_yes, is_confirmed, positive
from triage.cli.printing import tell
from triage.engine.core import Engine

_LOGIN_OPTIONS = "host", "port", "user", "starttls", "ca_file", "password_command", "oauth", "client_id"


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    add_yes(parser)
    parser.add_argument("action", nargs="?", choices=("add", "set", "remove"), help="set also prints the folders")
    parser.add_argument("address", nargs="?", metavar="ADDRESS")
    login = parser.add_argument_group("for add")
    login.add_argument("--host", help="the IMAP server (default: found from the address)")
    login.add_argument("--port", type=_port, help=f"default: {TLS_PORT}, or {STARTTLS_PORT} with --starttls")
    login.add_argument("--user", help="default: the address")
    login.add_argument("--starttls", action="store_true", help="start TLS after connecting")
    login.add_argument("--ca-file", type=Path, metavar="FILE", help="trust these certificates for this account")
    login.add_argument("--password-command", metavar="CMD", help="run this for the password, each time")
    login.add_argument("--oauth", choices=providers.OAUTH_SERVICES, help="default: that of the server")
    login.add_argument("--client-id", metavar="ID", help="sign in with OAuth, under this client id of yours")
    settings = parser.add_argument_group("for add and set")
    for role in CHOOSABLE_ROLES:
        settings.add_argument(f"--{role}", metavar="FOLDER", help=f"the {role.title()} folder, or '' for none")
    settings.add_argument(
        "--tie",
        nargs=2,
        action="append",
        default=[],
        metavar=("FOLDER", "CATEGORY"),
        help="sync a folder as a category, and let tidy file mail there; none unties it",
    )
    settings.add_argument(
        "--newest", type=positive, metavar="N", help=f"mails of each folder (default: {saved.DEFAULT_NEWEST})"
    )


def run(options: Namespace) -> bool:
    if options.action and not options.address:
        options.usage_error(f"{options.action} needs an address")
    if options.action != "add" and any(getattr(options, name) for name in _LOGIN_OPTIONS):
        options.usage_error("the server and the sign-in are given with add, which may be run again")
    if options.password_command and (options.oauth or options.client_id):
        options.usage_error("OAuth takes no password command")
    with Engine(options.db, create=options.action == "add") as engine:
        if options.action == "add":
            _add(engine, options)
        elif options.action == "set":
            _set(engine, managing.named(engine, options.address), options)
            return False
        elif options.action == "remove":
            account = managing.named(engine, options.address)
            if not is_confirmed(options, f"Forget {account.address} and its password?"):
                tell("Nothing was removed. Answer yes, or add --yes.")
                return True
            managing.remove(engine, account)
            tell(f"Forgot {account.address}. To remove its messages too: triage sources --remove {account.id}")
        printing.table([_row(account, options.json) for account in saved.every(engine)], options.json)
    return False


def _add(engine: Engine, options: Namespace) -> None:
    address = checked_address(options.address)
    earlier = managing.find(engine, address)
    login = _login(address, earlier, options)
    managing.check_takes_passwords(login)
    if (provider := providers.of_server(login.server)) and not login.oauth_provider:
        tell(provider.advice)
    secret = None if options.password_command else account_support.ask_secret(login)
    settings = _settings(earlier.settings if earlier else Settings(), options)
    added = managing.add(engine, login, secret, options.password_command, settings)
    if not added.is_secret_saved:
        tell("This computer has no keyring, so Triage will ask each time. Or add the account with --password-command.")
    if options.tie:
        managing.choose_folders(engine, added.account, added.folders, settings, _ties(options))
    elif added.folders.own and not earlier:
        tell(f"Your own folders can teach categories: triage accounts set {address} --tie FOLDER CATEGORY")
    if Role.JUNK not in added.folders.by_role and options.junk is None:
        _ask_for_junk(engine, added.account, added.folders)
    tell(f"Saved {address}. Fetch its mail with: triage sync")


def _login(address: str, earlier: Account | None, options: Namespace) -> Login:
    """What is not given comes from the account as it was, else from the address."""
    is_from_dns = False
    if options.host:
        login = Login(address, address, Server(options.host.strip()))
    elif earlier:
        login = earlier.login
    elif found := discover(address):
        login, is_from_dns = Login(address, found.user, found.server), found.is_from_dns
    else:
        raise AccountError(f"No server was found for {address}. Give its name with --host.")
    server = login.server
    if options.starttls and not server.starttls:
        server = Server(server.host, STARTTLS_PORT, starttls=True)
    login = replace(login, server=replace(server, port=options.port or server.port), user=options.user or login.user)
    if options.ca_file:
        login = replace(login, certificates=read_certificates(options.ca_file))
    if options.oauth or options.client_id:
        service = options.oauth or ((provider := providers.of_server(login.server)) and provider.oauth)
        if not (service and options.client_id):
            options.usage_error("OAuth needs --client-id, and --oauth unless the server is Google's or Microsoft's")
        login = replace(login, oauth_provider=service, oauth_client_id=options.client_id)
    elif options.password_command:
        login = replace(login, oauth_provider=None, oauth_client_id=None)
    tell(f"Server: {login.server}. User: {login.user}.")
    if is_from_dns and not is_confirmed(options, "DNS gave this server, and DNS can be forged. Log in there?"):
        raise AccountError("Nothing was sent. Answer yes, or give the server with --host.")
    return login


def _ask_for_junk(engine: Engine, account: Account, choice: FolderChoice) -> None:
    tell(f"No Junk folder was found among: {', '.join(choice.names)}.")
    if sys.stdin.isatty() and (name := input("Which one holds spam? Leave it empty for none: ").strip()):
        settings = replace(account.settings, chosen_folders=account.settings.chosen_folders | {Role.JUNK.value: name})
        managing.choose_folders(engine, account, choice, settings, {})
    else:
        tell(f"Choose it with: triage accounts set {account.address} --junk FOLDER")


def _set(engine: Engine, account: Account, options: Namespace) -> None:
    if not credentials.has_secret(account.login):
        credentials.hold(account.login, account_support.ask_secret(account.login))
    settings = _settings(account.settings, options)
    on_server = managing.folder_choice(engine, account)
    managing.choose_folders(engine, account, on_server, settings, _ties(options))
    choice, categories = (
        managing.folder_choice(engine, saved.current(engine, account.id)),
        engine.snapshot().categories.by_id,
    )
    roles = {name: role.value for role, name in choice.by_role.items()}
    tied = {name: categories[one].name for name, one in choice.categories.items() if one in categories}
    rows = [{"folder": name, "role": roles.get(name, ""), "category": tied.get(name, "")} for name in choice.names]
    printing.table(rows, options.json)


def _ties(options: Namespace) -> dict[str, str | None]:
    return {folder: None if category.casefold() == "none" else category for folder, category in options.tie}


def _settings(settings: Settings, options: Namespace) -> Settings:
    chosen = {role.value: name for role in CHOOSABLE_ROLES if (name := getattr(options, role)) is not None}
    return replace(settings, newest=options.newest or settings.newest, chosen_folders=settings.chosen_folders | chosen)


def _row(account: Account, as_json: bool) -> dict[str, object]:
    login, synced_at = account.login, account.synced_at
    return {
        "address": account.address,
        "host": login.server.host,
        "port": login.server.port,
        "user": login.user,
        "synced": account_support.timestamp(synced_at) if synced_at else None if as_json else "not synced yet",
    }


def _port(word: str) -> int:
    if (port := positive(word)) >= 2**16:
        raise ArgumentTypeError(f"{word!r} is not a port")
    return port
