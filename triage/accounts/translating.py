"""Put IMAP's failures into plain words, and sort them by what should happen next."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from imaplib import IMAP4

from triage.accounts import providers
from triage.accounts.errors import Disconnected, Refused, SignInNeeded, Throttled
from triage.accounts.login import Login

_THROTTLED = re.compile(r"(?i)throttl|\[LIMIT\]|too many|bandwidth limit")
_BACKOFF = re.compile(r"(?i)backoff time: (\d+) milliseconds")
_TRY_LATER = re.compile(r"(?i)\[(UNAVAILABLE|INUSE|SERVERBUG)\]")
_USUAL_BACKOFF_SECONDS = 300


@contextmanager
def translating_errors(login: Login) -> Iterator[None]:
    host = login.server.host
    try:
        yield
    except (OSError, IMAP4.error) as error:
        said = _server_words(error)
        if _THROTTLED.search(said):
            asked = _BACKOFF.search(said)
            seconds = int(asked[1]) / 1000 if asked else _USUAL_BACKOFF_SECONDS
            raise Throttled(f"{host} asks for a pause ({_plain(said)}).", seconds) from error
        if isinstance(error, IMAP4.readonly):
            raise Refused(f"{host} lets this folder be read, but not changed.") from error
        if isinstance(error, OSError | IMAP4.abort) or "but not connected" in said:
            raise Disconnected(f"The connection to {host} was lost. What was done until then is kept.") from error
        raise Refused(f"{host} refused: {_plain(said)}.") from error


def login_failure(login: Login, cause: BaseException) -> BaseException:
    """Tell a wrong password from what will pass. A cut line and throttling are left to `translating_errors`."""
    host, said = login.server.host, _server_words(cause)
    if isinstance(cause, IMAP4.abort) or _THROTTLED.search(said):
        return cause
    if _TRY_LATER.search(said):
        return Disconnected(f"{host} cannot log you in just now ({_plain(said)}).")
    provider = providers.of_server(login.server)
    advice = provider.advice if provider else "Check the user name and the password."
    return SignInNeeded(f"{host} refused the login of {login.user} ({_plain(said)}). {advice}")


def _server_words(error: BaseException) -> str:
    text = str(error)
    quoted = re.search(r"""\bb(['"])(.*)\1""", text)  # imaplib gives some replies as the repr of their bytes
    return (quoted[2] if quoted else text.partition(" failed: ")[2] or text)[:300]


def _plain(said: str) -> str:
    """Drop the code, such as [ALERT], that is meant for programs."""
    return re.sub(r"^\[[A-Z-]+\] +", "", said).rstrip(". ")
