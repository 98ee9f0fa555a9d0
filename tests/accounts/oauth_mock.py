"""A provider's sign-in service, on loopback. It checks PKCE, and replaces each refresh token once used."""

import base64
import hashlib
import json
import secrets
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import urlopen

from triage.accounts import providers

CLIENT_ID = "the-users-own"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked = asked = dict(parse_qsl(urlsplit(self.path).query))
        answer = {"code": "c0de"} if asked["client_id"] == CLIENT_ID else {"error": "unauthorized_client"}
        self.send_response(302)
        self.send_header("Location", f"{asked['redirect_uri']}/?{urlencode(answer | {'state': asked['state']})}")
        self.end_headers()

    def do_POST(self):
        form, service = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())), self.server
        if self.path == "/introspect":
            return self.answer(200, {"active": str(form["token"] == service.access).lower(), "email": service.user})
        if form["grant_type"] == "refresh_token":
            is_good = form["refresh_token"] == service.refresh
        else:
            challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            is_good = challenge.decode().rstrip("=") == service.asked["code_challenge"] and form["code"] == "c0de"
        if not is_good:
            return self.answer(400, {"error": "invalid_grant"})
        service.access, service.refresh = secrets.token_hex(8), secrets.token_hex(900)
        return self.answer(200, {"access_token": service.access, "refresh_token": service.refresh})

    def answer(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def oauth_service(monkeypatch, user):
    """Stand in for every provider, and for the user's browser."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        service.user, service.url = user, f"http://127.0.0.1:{service.server_port}"
        service.access = service.refresh = None
        for name, real in providers.OAUTH_SERVICES.items():
            mock = real._replace(authorization_url=f"{service.url}/authorize", token_url=f"{service.url}/token")
            monkeypatch.setitem(providers.OAUTH_SERVICES, name, mock)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(
            "webbrowser.open", lambda url: threading.Thread(target=lambda: urlopen(url).close()).start()
        )
        threading.Thread(target=service.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield service
        finally:
            service.shutdown()
