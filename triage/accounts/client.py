"""Open a verified TLS connection, and log in."""

import imaplib
import re
import socket
import ssl
from contextlib import suppress
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import CapabilityError

from triage.accounts.errors import AccountError, Disconnected
from triage.accounts.login import Login
from triage.accounts.translating import login_failure, translating_errors

_TIMEOUT = SocketTimeout(connect=15, read=60)

# A search names every UID on one line, and imaplib's own limit ends at about 140,000 of them.
vars(imaplib)["_MAXLINE"] = 64 << 20


class Client(IMAPClient):  # type: ignore[misc]
    """IMAPClient, with all that needs its private parts."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._imap.debug = 0  # else every line is formatted for a log, the secrets too

    def start_fetch(self, uid_set: str, items: str) -> None:
        """Fetch, and leave the replies for `take_replies`: IMAPClient's parser costs more than the download."""
        self.take_replies("FETCH")
        self._checkok("fetch", *self._imap._simple_command("UID", "FETCH", uid_set, f"({items})"))

    def take_replies(self, name: str) -> list[Any]:
        """Return the untagged replies of one kind that have come, even if their command then failed."""
        return list(self._imap.untagged_responses.pop(name, ()))

    def start_idle(self) -> bool:
        """Do as `idle` does, but return true, and not fail, if news comes ahead of the server's go-ahead."""
        self._idle_tag, has_news = self._imap._command("IDLE"), False
        while (line := self._imap._get_response()) is not None:
            if self._imap.tagged_commands[self._idle_tag]:
                raise self.Error(line)
            has_news = True
        return has_news

    def hang_up(self) -> None:
        with suppress(OSError):
            self.shutdown()

    def _poll_socket(self, sock: socket.socket, timeout: float | None = None) -> bool:
        """Make `idle_check` read at once. It would miss news that is already in a buffer, such as TLS's."""
        return True

    _select_poll_socket = _poll_socket


def log_in(login: Login, password_or_token: str) -> Client:
    client = _connect(login)
    try:
        with translating_errors(login):
            _authenticate(client, login, password_or_token)
            with suppress(CapabilityError):
                client.id_({"name": "Triage"})  # NetEase opens no folder without it
            if client.has_capability("CONDSTORE") and client.has_capability("ENABLE"):
                client.enable("CONDSTORE")
    except BaseException:
        client.hang_up()
        raise
    return client


def _tls_context(login: Login) -> ssl.SSLContext:
    if not login.certificates:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the file may hold the server's own certificate
    try:
        context.load_verify_locations(cadata=login.certificates)
    except ssl.SSLError as error:
        raise AccountError("The certificate file is damaged.") from error
    return context


def _connect(login: Login) -> Client:
    server, context = login.server, _tls_context(login)
    try:
        client = Client(server.host, server.port, ssl=not server.starttls, ssl_context=context, timeout=_TIMEOUT)
        if server.starttls:
            try:
                client.starttls(context)
            except BaseException:
                client.hang_up()
                raise
    except ssl.SSLCertVerificationError as error:
        raise AccountError(
            f"The certificate of {server.host} cannot be trusted ({error.verify_message.rstrip('.')}), so no password "
            "was sent. If the server is your own, give its certificate file."
        ) from error
    except CapabilityError as error:
        raise AccountError(f"{server.host} offers no STARTTLS on this port, so no password was sent.") from error
    except (socket.gaierror, UnicodeError) as error:
        raise Disconnected(f"{server.host} cannot be found. Check its name, and that you are online.") from error
    except (OSError, IMAPClient.Error) as error:
        if getattr(error, "reason", None) == "WRONG_VERSION_NUMBER":
            raise AccountError(f"{server.host} does not speak TLS on port {server.port}. Try STARTTLS.") from error
        raise Disconnected(
            f"No mail server answers at {server}. Check these settings, and that you are online."
        ) from error
    return client


def _authenticate(client: Client, login: Login, secret: str) -> None:
    try:
        if login.oauth_provider:
            # A server that refuses the token asks again, and awaits an empty answer.
            answers = iter([f"user={login.user}\1auth=Bearer {secret}\1\1"])
            client.sasl_login("XOAUTH2", lambda _: next(answers, ""))
        elif re.fullmatch(r"[\w.@+-]+", login.user, re.ASCII) and secret.isascii() and secret.isprintable():
            client.login(login.user, secret)
        else:  # LOGIN carries only ASCII, and imaplib does not quote the user
            client.plain_login(login.user, secret)
    except IMAPClient.Error as error:
        raise login_failure(login, error.__context__ or error) from None  # IMAPClient wraps even a cut line
