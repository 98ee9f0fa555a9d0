import io
import json
import os
import signal

import pytest

from tests.accounts.mailbox import fill, made
from tests.support import rows, write_table
from triage.accounts import credentials
from triage.accounts.discovery import Found
from triage.cli import arguments, main

ADDRESS = "ann@example.test"


@pytest.fixture
def triage(capfd, monkeypatch):
    """Run a command in this process, which has the tests' keyring. Return what it printed."""

    def run(*words, status=0, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr(credentials, "_unsaved", {})
        found = main.run(arguments.parse(list(map(str, words))))
        printed = capfd.readouterr()
        assert found == status, printed
        return printed

    return run


def adding(server, *more):
    where = "--host", "localhost", "--port", server.tls_port, "--ca-file", server.root / "ca.pem"
    return "accounts", "add", ADDRESS, *where, *more


def records(printed):
    return list(map(json.loads, printed.out.splitlines()))


def test_from_adding_to_removing(triage, server, saved_secrets, tmp_path):
    fill(server)
    server.preload("Bills", made("ham", 300))
    assert "no mail account" in triage("tidy", status=1).err
    assert "refused the login" in triage(*adding(server), typed="wrong", status=1).err
    assert "--tie" in triage(*adding(server), typed=server.password).err
    folders = records(triage("accounts", "set", ADDRESS, "--tie", "Bills", "Money", "--json"))
    assert {"folder": "Bills", "role": "", "category": "Money"} in folders
    assert "only one use" in triage("accounts", "set", ADDRESS, "--tie", "Junk", "Money", status=1).err
    assert triage("sync").out == "57 new mails.\n"
    assert records(triage("accounts", "--json"))[0]["synced"]

    before = server.contents()
    plan = records(triage("tidy", "--dry-run", "--yes", "--json"))
    assert [(step["subject"], step["to"]) for step in plan] == [(f"spam{n}", "Junk") for n in (102, 101, 100)]
    assert "Nothing was moved" in triage("tidy", status=1).err
    assert server.contents() == before
    assert "Moved 3 mails to Junk." in triage("tidy", "--yes").err
    assert [(one["tidy"], one["undoable"]) for one in records(triage("tidy", "--history", "--json"))] == [(1, 3)]
    assert "Would move back 3" in triage("tidy", "--undo", "--dry-run").err
    triage("tidy", "--undo", 7, status=1)
    assert "Moved back 3 mails to the inbox." in triage("tidy", "--undo").err
    assert "no tidy to undo" in triage("tidy", "--undo").err
    assert server.contents() == before

    triage("accounts", "remove", ADDRESS, status=1)
    assert not triage("accounts", "remove", ADDRESS, "--yes").out
    assert not saved_secrets


def test_without_a_keyring_it_asks_each_time(triage, server, no_keyring):
    assert "no keyring" in triage(*adding(server), typed=server.password).err
    assert "needs its password" in triage("sync", status=1).err
    assert triage("sync", typed=server.password).out == "No new mail.\n"


def test_a_server_from_dns_gets_no_password_unasked(triage, server, monkeypatch):
    monkeypatch.setattr("triage.cli.commands.accounts.discover", lambda _: Found(server.login().server, ADDRESS, True))
    words = "accounts", "add", ADDRESS, "--ca-file", server.root / "ca.pem"
    assert "Server: localhost" in triage(*words, typed=server.password, status=1).err
    assert "Login:" not in (server.root / "log").read_text()
    triage(*words, "--yes", typed=server.password)


def test_sync_reads_changed_files_again(triage, tmp_path):
    triage("import", path := write_table(tmp_path / "texts.csv", rows(3)))
    assert "No file has changed" in triage("sync").out
    write_table(path, rows(5))
    os.utime(path, (path.stat().st_mtime + 5,) * 2)
    assert "2 added" in triage("sync").out


def test_watch_moves_new_spam_until_it_is_stopped(triage, server, spawn):
    fill(server)
    triage(*adding(server, "--password-command", f"echo {server.password}"))
    watcher = spawn("watch", "--tidy")
    assert "Watching" in watcher.stdout.readline()
    assert "56 new mails" in watcher.stdout.readline()
    server.preload("INBOX", made("spam", 200))
    assert "1 new mail" in watcher.stdout.readline()
    assert "Moved 1 mail to Junk" in watcher.stdout.readline()
    watcher.terminate()
    assert (watcher.wait(), watcher.stderr.read()) == (128 + signal.SIGTERM, "")
