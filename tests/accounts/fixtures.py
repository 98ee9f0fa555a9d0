"""Fixtures for every test that needs a mail server or a keyring."""

import re
import sys
from contextlib import ExitStack

import keyring
import keyring.backend
import keyring.backends.fail
import pytest

from triage.accounts import credentials


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        assert len(password) <= 1280, "more than Windows keeps"
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture(autouse=True)
def saved_secrets(monkeypatch):
    """Keep every test, and the processes that it starts, away from the user's own keyring."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(credentials, "_unsaved", {})
    keyring.set_keyring(backend := MemoryKeyring())
    return backend.entries


@pytest.fixture
def no_keyring(saved_secrets):
    keyring.set_keyring(keyring.backends.fail.Keyring())


@pytest.fixture
def start_server():
    """Start Dovecot with `mail_server`'s options. Whatever the test does, no command that could delete may reach it."""
    if sys.platform == "win32":
        pytest.skip("Dovecot does not run on Windows")
    from tests.accounts.mailserver import DOVECOT, mail_server

    if not DOVECOT:
        pytest.skip("Dovecot is not installed (Debian's dovecot-imapd)")
    servers = []
    with ExitStack() as stack:

        def start(**options):
            servers.append(stack.enter_context(mail_server(**options)))
            return servers[-1]

        yield start
        for server in servers:
            assert not re.search(r"(?mi)^\S+ \S+ (EXPUNGE|CLOSE)\s*$", server.commands())


@pytest.fixture
def server(start_server):
    return start_server()
