import socket
from dataclasses import replace
from types import SimpleNamespace

import dns.resolver
import pytest
from keyring.errors import KeyringLocked

from tests.accounts.oauth_mock import CLIENT_ID, oauth_service
from triage.accounts import credentials, discovery, oauth
from triage.accounts.connection import Connection
from triage.accounts.errors import AccountError, Disconnected, SignInNeeded, Throttled
from triage.accounts.login import Login, Server, checked_address, read_certificates
from triage.accounts.translating import translating_errors

LOGIN = Login("ann@example.test", "ann", Server("localhost"))


@pytest.mark.parametrize(("starttls", "password"), [(False, 'a "quoted" \\ one'), (True, "pässwörd-密码")])
def test_logging_in_uses_tls(start_server, starttls, password):
    server = start_server(password=password)
    with Connection.open(server.login(starttls=starttls), password) as connection:
        assert "INBOX" in [folder.name for folder in connection.folders()]
    assert "TLS" in next(line for line in (server.root / "log").read_text().splitlines() if "Login:" in line)


def test_each_failure_is_named_and_sends_no_password(server):
    good = server.login()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        closed_port = listener.getsockname()[1]
    for login, words in [
        (replace(good, certificates=None), "certificate"),
        (replace(server.login(starttls=True), certificates=None), "certificate"),
        (replace(good, server=Server("127.0.0.1", server.tls_port)), "certificate"),
        (server.login(server.starttls_port), "Try STARTTLS"),
        (server.login(closed_port), "No mail server answers"),
    ]:
        with pytest.raises(AccountError, match=words):
            Connection.open(login, server.password)
    assert "Login:" not in (server.root / "log").read_text()
    with pytest.raises(SignInNeeded, match=r"refused the login .*Authentication failed"):
        Connection.open(good, "wrong")


def test_the_servers_own_certificate_can_be_trusted_and_its_key_is_not_kept(server, tmp_path):
    both = tmp_path / "both.pem"
    both.write_text((server.root / "key.pem").read_text() + (server.root / "cert.pem").read_text())
    login = replace(server.login(), certificates=read_certificates(both))
    assert "PRIVATE" not in login.certificates
    with Connection.open(login, server.password) as connection:
        assert connection.folders()
    with pytest.raises(AccountError, match="holds no certificate"):
        read_certificates(server.root / "key.pem")


def test_oauth_signs_in_and_keeps_each_new_refresh_token(start_server, monkeypatch, saved_secrets):
    with oauth_service(monkeypatch, LOGIN.address) as service:
        server = start_server(oauth_url=f"{service.url}/introspect")
        login = server.login(oauth_provider="google", oauth_client_id=CLIENT_ID)
        credentials.remember(login, str(oauth.authorize(login, "", lambda url: None, lambda: False)))
        for _ in range(2):
            with Connection.open(login) as connection:
                assert connection.folders()
        assert service.refresh in "".join(saved_secrets.values())
        service.refresh = "revoked"
        with pytest.raises(SignInNeeded, match="invalid_grant"):
            Connection.open(login)
        with pytest.raises(SignInNeeded, match="unauthorized_client"):
            oauth.authorize(replace(login, oauth_client_id="mistyped"), "", lambda url: None, lambda: False)


def test_a_secret_is_replaced_and_forgotten_whole(saved_secrets):
    assert credentials.remember(LOGIN, "long" * 700)
    assert credentials.secret_of(LOGIN) == "long" * 700
    credentials.remember(LOGIN, "short")
    assert list(saved_secrets.values()) == ["short"]
    credentials.forget(LOGIN)
    assert not saved_secrets
    with pytest.raises(SignInNeeded):
        credentials.secret_of(LOGIN)


def test_a_locked_keyring_is_not_left_holding_a_forgotten_secret(monkeypatch):
    def locked(*_):
        raise KeyringLocked

    monkeypatch.setattr("keyring.get_password", locked)
    with pytest.raises(AccountError, match="keyring is locked"):
        credentials.forget(LOGIN)


def test_without_a_keyring_a_secret_stays_in_memory(no_keyring, home):
    assert not credentials.remember(LOGIN, "tulip")
    assert credentials.secret_of(LOGIN) == "tulip"
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_the_password_command_gives_its_first_line():
    credentials.set_password_command(LOGIN, "echo tulip&& echo notes")
    assert credentials.secret_of(LOGIN) == "tulip"
    with pytest.raises(AccountError, match="exit status 3"):
        credentials.run_password_command("exit 3")


@pytest.mark.parametrize(
    ("address", "found"),
    [
        ("ann@gmail.com", (Server("imap.gmail.com"), "ann@gmail.com", False)),
        ("ann@icloud.com", (Server("imap.mail.me.com"), "ann", False)),
        ("ann@hosted.test", (Server("outlook.office365.com"), "ann@hosted.test", True)),
        ("ann@own.test", (Server("first.own.test", 9993), "ann@own.test", True)),
        ("ann@old.test", (Server("mail.old.test", 143, starttls=True), "ann@old.test", True)),
        ("ann@unknown.test", None),
    ],
)
def test_discovery(monkeypatch, address, found):
    def service(target, port, priority=0):
        return SimpleNamespace(target=target, port=port, priority=priority, weight=0)

    zone = {
        "hosted.test": [SimpleNamespace(preference=0, exchange="hosted-test.mail.protection.outlook.com.")],
        "own.test": [SimpleNamespace(preference=0, exchange="mx.notgoogle.com.")],
        "_imaps._tcp.own.test": [service("second.own.test.", 993, 5), service("first.own.test.", 9993)],
        "_imaps._tcp.old.test": [service(".", 0)],
        "_imap._tcp.old.test": [service("mail.old.test.", 143)],
    }

    def resolve(name, kind, lifetime):
        if name not in zone:
            raise dns.resolver.NXDOMAIN
        return zone[name]

    monkeypatch.setattr(dns.resolver, "resolve", resolve)
    assert discovery.discover(address) == found


@pytest.mark.parametrize("text", ["", "ann", "ann@", "a b@example.test", "ann\x1b@example.test"])
def test_a_bad_address_is_refused(text):
    with pytest.raises(AccountError, match="not a mail address"):
        checked_address(text)


def test_a_servers_words_decide_what_happens_next():
    from imapclient import IMAPClient

    with pytest.raises(Throttled) as caught, translating_errors(LOGIN):
        raise IMAPClient.Error("fetch failed: Request is throttled. Suggested Backoff Time: 90000 milliseconds")
    assert caught.value.seconds == 90
    with pytest.raises(Disconnected), translating_errors(LOGIN):
        raise IMAPClient.Error("SELECT command error: BAD [b'User is authenticated but not connected.']")
