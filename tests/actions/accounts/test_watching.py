import queue
from contextlib import contextmanager

import pytest

from tests.accounts.mailbox import Mailbox, fill, made
from tests.support import mail
from triage.accounts import credentials
from triage.accounts.connection import Connection
from triage.accounts.errors import SignInNeeded, Throttled
from triage.actions.accounts import watching
from triage.actions.accounts.moving import Outcome
from triage.actions.accounts.syncing import Synced
from triage.actions.accounts.watching import Held, Retrying, Watchers


@pytest.fixture
def box(engine, server, monkeypatch):
    monkeypatch.setattr(watching, "RETRY_SECONDS", (0.01,))
    monkeypatch.setattr(watching, "_SECONDS_BETWEEN_PASSES", 0.01)
    fill(server)
    return Mailbox(engine, server)


@contextmanager
def watched(box, moves_spam=True):
    """Yield a function that waits for the next event of a kind."""
    events = queue.SimpleQueue()

    def next_event(kind, condition=lambda event: True):
        while not (isinstance(event := events.get(timeout=30), kind) and condition(event)):
            assert isinstance(event, Synced | Retrying), event
        return event

    watchers = Watchers(box.engine, lambda account: moves_spam, lambda _, event: events.put(event), events.put)
    watchers.watch([box.account])
    try:
        yield next_event
    finally:
        watchers.stop(10)


def test_only_new_spam_from_strangers_is_moved(box):
    server = box.server
    server.preload("Sent", [mail("hello", "", headers="To: x@y.test\nCc: Spam <SPAM201@spam.test>\n")])
    server.preload("Trash", made("spam", 202), days_old=30)
    with watched(box) as next_event:
        next_event(Synced)
        server.move_by_hand("spam202", "INBOX")
        server.preload("INBOX", made("spam", 201) + made("ham", 200) + made("spam", 200))
        assert str(next_event(Outcome)) == "Moved 1 mail to Junk."
        assert "spam200" in server.subjects("Junk")
        box.undo()
        server.preload("INBOX", made("spam", 203))
        assert str(next_event(Outcome)) == "Moved 1 mail to Junk."
    assert [one[4:] for one in server.subjects("INBOX") if "spam" in one] == ["100", "101", "102", "200", "201", "202"]
    assert not box.labels(by_user=True)


def test_it_moves_nothing_unless_asked(box):
    with watched(box, moves_spam=False) as next_event:
        next_event(Synced)
        for number in (200, 201):
            box.server.preload("INBOX", made("spam", number))
            next_event(Synced, lambda synced: synced.added)
    assert {"spam200", "spam201"} <= set(box.server.subjects("INBOX"))


def test_a_flood_is_held_until_the_user_has_tidied(box):
    with watched(box) as next_event:
        next_event(Synced)
        with watching.saved.locked(box.engine, box.id, lambda *_: None):  # so that one pass meets them all
            box.server.preload("INBOX", made("spam", *range(200, 240)))
        assert len(next_event(Held).steps) == 40
        for number in (300, 301):
            box.server.preload("INBOX", made("spam", number))
            next_event(Synced, lambda synced: synced.added)
        assert len(box.server.subjects("Junk")) == 25
        box.tidy()
        box.server.preload("INBOX", made("spam", 302))
        assert len(next_event(Outcome).moved) == 1


def test_it_reconnects_backs_off_and_gives_up_on_a_wrong_password(box, monkeypatch):
    wait, failures = Connection.wait_for_news, [Throttled("Slow down.", 0.2)]

    def wait_or_fail(connection, *arguments):
        if failures:
            raise failures.pop()
        wait(connection, *arguments)

    monkeypatch.setattr(Connection, "wait_for_news", wait_or_fail)
    with watched(box) as next_event:
        assert next_event(Retrying).seconds == 0.2
        next_event(Synced)
        box.server.renumber("INBOX")  # which drops the connection
        box.server.preload("INBOX", made("spam", 200))
        assert len(next_event(Outcome).moved) == 1
    credentials.remember(box.account.login, "changed")
    with watched(box) as next_event:
        next_event(SignInNeeded)
