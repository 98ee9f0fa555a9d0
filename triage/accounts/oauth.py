"""OAuth's code flow with PKCE and a loopback redirect (RFC 8252), under a client id that the user supplies."""

import base64
import hashlib
import json
import secrets
import ssl
import time
import webbrowser
from collections.abc import Callable
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import urlopen

import truststore

from triage.accounts.errors import Disconnected, SignInNeeded
from triage.accounts.login import Login
from triage.accounts.providers import OAUTH_SERVICES, OAuthService
from triage.errors import Cancelled

_SIGN_IN_SECONDS, _REQUEST_SECONDS = 600, 30


class Grant(NamedTuple):
    """An OAuth account's secret."""

    refresh_token: str
    client_secret: str  # Google gives one even to desktop apps

    def __str__(self) -> str:
        return json.dumps(self)

    @classmethod
    def parse(cls, secret: str) -> "Grant":
        return cls(*json.loads(secret))


def authorize(
    login: Login, client_secret: str, show_url: Callable[[str], object], is_cancelled: Callable[[], bool]
) -> Grant:
    """Send the user to the provider's page in their browser, and wait for its answer."""
    service, verifier = _service(login), secrets.token_urlsafe(64)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    with _RedirectServer() as server:
        redirect = f"http://{service.redirect_host}:{server.server_port}"
        query = {
            "response_type": "code",
            "client_id": login.oauth_client_id,
            "redirect_uri": redirect,
            "scope": service.scope,
            "state": server.state,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "login_hint": login.address,
        }
        show_url(url := f"{service.authorization_url}?{urlencode(query)}")
        webbrowser.open(url)
        answer = server.wait(is_cancelled)
    if "code" not in answer:
        raise _refusal(service, answer)
    form = {"grant_type": "authorization_code", "code": answer["code"], "code_verifier": verifier}
    tokens = _request_tokens(login, client_secret, form | {"redirect_uri": redirect})
    if "refresh_token" not in tokens:
        raise SignInNeeded(f"{service.name} gave no lasting access. Register the client as a desktop app.")
    return Grant(tokens["refresh_token"], client_secret)


def refresh(login: Login, grant: Grant) -> tuple[str, Grant]:
    """Return an access token, and the grant for next time, which the provider may have replaced."""
    form = {"grant_type": "refresh_token", "refresh_token": grant.refresh_token}
    tokens = _request_tokens(login, grant.client_secret, form)
    return tokens["access_token"], grant._replace(refresh_token=tokens.get("refresh_token", grant.refresh_token))


def _service(login: Login) -> OAuthService:
    return OAUTH_SERVICES[str(login.oauth_provider)]


def _request_tokens(login: Login, client_secret: str, form: dict[str, str]) -> dict[str, Any]:
    service = _service(login)
    client = {"client_id": login.oauth_client_id} | ({"client_secret": client_secret} if client_secret else {})
    body, context = urlencode(form | client).encode(), truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        try:
            reply = urlopen(service.token_url, body, _REQUEST_SECONDS, context=context)
        except HTTPError as error:
            if error.code not in (400, 401):  # these two carry the reason for a refusal
                raise
            reply = error
        with reply:
            tokens: dict[str, Any] = json.load(reply)
    except (OSError, HTTPException, ValueError) as error:
        raise Disconnected(f"The sign-in service of {service.name} cannot be reached: {error}.") from error
    if "access_token" not in tokens:
        raise _refusal(service, tokens)
    return tokens


def _refusal(service: OAuthService, answer: dict[str, Any]) -> SignInNeeded:
    reason = answer.get("error_description") or answer.get("error") or "no reason given"
    return SignInNeeded(f"{service.name} refused the sign-in ({reason}). Check the client id, and sign in again.")


class _RedirectServer(ThreadingHTTPServer):
    timeout = 0.1

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _RedirectHandler)
        self.state = secrets.token_urlsafe(24)
        self.answer: dict[str, str] | None = None

    def wait(self, is_cancelled: Callable[[], bool]) -> dict[str, str]:
        deadline = time.monotonic() + _SIGN_IN_SECONDS
        while self.answer is None:
            if is_cancelled():
                raise Cancelled
            if time.monotonic() > deadline:
                raise SignInNeeded("The sign-in was not finished in the browser. Try again.")
            self.handle_request()
        return self.answer


class _RedirectHandler(BaseHTTPRequestHandler):
    server: _RedirectServer

    def do_GET(self) -> None:
        answer = dict(parse_qsl(urlsplit(self.path).query))
        if answer.get("state") != self.server.state:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"You can close this page and go back to Triage.")
        self.server.answer = answer

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since the request holds the code."""
