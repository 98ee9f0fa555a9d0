import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.accounts.relay import relay
from tests.support import mail
from triage.accounts.connection import OUTLINE, WHOLE, Connection
from triage.accounts.errors import AccountError, Disconnected, Refused
from triage.accounts.replies import Fetched, parse_fetch, parse_uid_set, uid_set


def mails(count, size=10):
    return [mail(f"m{number}", "x" * size) for number in range(count)]


@given(st.sets(st.integers(1, 60), min_size=1))
def test_a_set_of_uids_is_spelt_and_read_back(uids):
    assert parse_uid_set(uid_set(uids)) == uids


def test_fetch_replies_are_read_in_any_order():
    parts = [
        (b"1 (BODY[] {2}", b"hi"),
        b" UID 7)",
        b"2 (FLAGS (\\Seen))",
        b'3 (INTERNALDATE " 2-Jan-1970 01:00:00 +0100" UID 9 RFC822.SIZE 44)',
    ]
    assert list(parse_fetch(parts)) == [Fetched(7, 0, 0, b"hi"), Fetched(9, 44, 86400, None)]


def test_reading_changes_nothing_and_a_folder_may_have_any_name(start_server):
    server = start_server(prefix="INBOX.")
    server.preload("&V4NXPpCuTvY-", mails(3), days_old=2)
    before = server.contents()
    with Connection.open(server.login(), server.password) as connection:
        folder = next(folder for folder in connection.folders() if folder.path == ("垃圾邮件",))
        assert connection.examine(folder.name).size == 3
        fetched = list(connection.fetch([*connection.uids(), 99], WHOLE))
        assert [one.data.replace(b"\r", b"") for one in fetched] == mails(3)
        assert next(connection.fetch([1], OUTLINE)).received == pytest.approx(time.time() - 2 * 86400, abs=60)
    assert server.contents() == before


def test_gmails_search_leaves_out_the_other_folders(server):
    with Connection.open(server.login(), server.password) as connection:
        connection.examine("INBOX")
        with pytest.raises(Refused):  # Dovecot has no such search, but it records the command
            connection.archived_uids(["Work/Big plans"])
    assert 'X-GM-RAW "-in:inbox -in:sent -in:drafts -in:spam -in:trash -label:Work-Big-plans"' in server.commands()


def test_mail_that_came_before_a_cut_is_kept(server):
    server.preload("INBOX", mails(20, 10_000))
    fetched = []
    with (
        relay(server.tls_port, cut_after=100_000) as port,
        Connection.open(server.login(port), server.password) as line,
    ):
        line.examine("INBOX")
        with pytest.raises(Disconnected):
            fetched.extend(line.fetch(range(1, 21), WHOLE))
    assert fetched
    assert [one.data.replace(b"\r", b"") for one in fetched] == mails(len(fetched), 10_000)


def test_one_refused_mail_does_not_hold_up_the_others(server, monkeypatch):
    server.preload("INBOX", mails(9))
    with Connection.open(server.login(), server.password) as connection:
        client = connection._client
        start_fetch = client.start_fetch

        def fail_on_four(uids, items):
            if 4 in parse_uid_set(uids):
                raise client.Error("fetch failed: [UNAVAILABLE] Try later")
            start_fetch(uids, items)

        monkeypatch.setattr(client, "start_fetch", fail_on_four)
        connection.examine("INBOX")
        assert [one.uid for one in connection.fetch(range(1, 10), WHOLE)] == [1, 2, 3, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("without", [(), ("MOVE",)])
def test_a_move_takes_only_its_own_mail_and_only_to_a_folder_that_exists(start_server, without):
    server = start_server(without=without)
    server.preload("INBOX", mails(2), "F")
    server.preload("INBOX", [mail("doomed", "")], "T")
    with Connection.open(server.login(), server.password) as connection:
        validity = connection.examine("INBOX").uidvalidity
        with pytest.raises(Disconnected, match="renumbered"):
            connection.open_for_moving("INBOX", validity + 1)
        connection.open_for_moving("INBOX", validity)
        with pytest.raises(Refused):
            connection.move([1], "Nowhere")
        connection.move([2], "Junk")
    assert server.contents() == {"INBOX": [("doomed", "T"), ("m0", "F")], "Junk": [("m1", "F")]}


def test_no_safe_way_to_move_is_refused(start_server):
    server = start_server(without=("MOVE", "UIDPLUS"))
    with Connection.open(server.login(), server.password) as connection, pytest.raises(AccountError, match="neither"):
        connection.open_for_moving("INBOX", 1)


@pytest.mark.parametrize("without", [(), ("IDLE",)])
@pytest.mark.parametrize("delay", [0, 0.1])
def test_waiting_ends_with_new_mail(start_server, monkeypatch, without, delay):
    monkeypatch.setattr("triage.accounts.connection._POLL_SECONDS", 0.1)
    server = start_server(without=without)
    server.preload("INBOX", mails(1))
    with Connection.open(server.login(), server.password) as connection:
        connection.examine("INBOX")
        (delivery := threading.Timer(delay, server.preload, ("INBOX", mails(1)))).start()
        delivery.join(0.05)
        deadline = time.monotonic() + 20
        connection.wait_for_news(60, lambda: time.monotonic() > deadline)
        assert time.monotonic() < deadline
        assert connection.examine("INBOX").size == 2


def test_waiting_notices_that_the_computer_slept(server, monkeypatch):
    clock = iter(range(0, 10**6, 3600))
    with Connection.open(server.login(), server.password) as connection:
        connection.examine("INBOX")
        monkeypatch.setattr("triage.accounts.connection.time", type("Clock", (), {"time": clock.__next__}))
        with pytest.raises(Disconnected, match="slept"):
            connection.wait_for_news(60, lambda: False)
