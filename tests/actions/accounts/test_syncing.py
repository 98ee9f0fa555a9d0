import re
from dataclasses import replace

import pytest

from tests.accounts.mailbox import Mailbox, fill, made
from tests.accounts.relay import relay
from tests.support import mail, store, write_mbox
from triage.accounts.connection import Connection
from triage.accounts.errors import AccountError, SignInNeeded
from triage.actions import housekeeping
from triage.actions.accounts import account as saved
from triage.actions.accounts import managing, syncing
from triage.actions.accounts.account import Settings
from triage.engine.core import Engine
from triage.errors import Cancelled

FULL, REDUCED = {}, {"without": ("MOVE", "CONDSTORE", "SPECIAL-USE", "IDLE"), "prefix": "INBOX."}


@pytest.fixture(params=[FULL, REDUCED], ids=["full", "reduced"])
def box(request, engine, start_server):
    fill(server := start_server(**request.param), 3)
    (box := Mailbox(engine, server)).sync()
    return box


def downloads(server):
    return server.commands().count("BODY.PEEK[]")


def test_folders_and_flags_become_labels_and_the_server_stays_as_it_was(box):
    server = box.server
    server.preload("INBOX", [mail("answered", "a")], "R")
    server.preload("INBOX", [mail("doomed", "b")], "T")
    server.preload("INBOX", [mail("boastful", "c", headers="X-Keywords: $NotJunk\nX-Spam-Flag: YES\n")])
    server.preload("Sent", [mail("sent", "d", headers="To: Bo <BO@example.test>\n")])
    server.preload("Trash", [mail("trashed", "e")])
    server.flag("ham100", r"\Flagged")
    before, commands = server.contents(), set(server.commands().splitlines())
    assert box.sync().added == 2
    spam, ham = ["spam0", "spam1", "spam2"], ["ham0", "ham1", "ham2", "ham100", "answered"]
    assert box.labels() == dict.fromkeys(spam, "spam") | dict.fromkeys(ham, "ham")
    assert not box.labels(by_user=True)
    assert box.stored()["spam0"].message.folder == server.name("Junk")
    assert server.contents() == before
    sent = "\n".join(set(server.commands().splitlines()) - commands)
    assert not re.search(r"(?i)\b(SELECT|STORE|COPY|MOVE|APPEND|CREATE|EXPUNGE)\b", sent)


def test_nothing_new_downloads_nothing_and_changes_nothing(box):
    before, snapshot = downloads(box.server), box.engine.snapshot()
    assert str(box.sync()) == "No new mail."
    assert downloads(box.server) == before
    assert not box.engine.changes_since(snapshot)


def test_the_users_moves_teach_and_a_purge_does_not(box):
    before = downloads(box.server)
    moves = {"spam0": "INBOX", "spam1": "Trash", "spam2": None, "ham100": "Junk", "ham101": "Archive"}
    for subject, target in moves.items():
        box.server.move_by_hand(subject, target, expunge=subject != "spam0")
    assert box.sync().taught == 2
    assert box.labels(by_user=True) == {"spam0": "ham", "ham100": "spam"}
    assert [box.labels()[subject] for subject in ("spam1", "spam2", "ham101")] == ["spam", "spam", "ham"]
    assert box.stored()["spam2"].message.folder is None
    assert downloads(box.server) == before, "moved mail was downloaded again"
    box.server.move_by_hand("spam1", "INBOX")
    box.sync()
    assert box.labels(by_user=True)["spam1"] == "ham"


def test_spam_that_is_sent_again_is_no_rescue(box):
    box.server.move_by_hand("spam0", None)
    box.server.preload("INBOX", made("spam", 0))
    box.sync()
    assert box.labels(by_user=False)["spam0"] == "spam"


def test_new_uids_keep_every_label_and_teach_nothing(box):
    box.server.preload("INBOX", made("ham", 7), days_old=1)
    box.sync()
    with box.server.client() as client:  # now in two folders
        client.select("INBOX")
        client.uid("COPY", "7", box.server.name("Junk"))
    box.sync()
    box.label("spam", "ham100")
    before, fetched = (box.labels(), box.stored().keys()), downloads(box.server)
    for folder in ("INBOX", "Junk", "Archive"):
        box.server.renumber(folder)
        assert box.sync().taught == 0
    assert (box.labels(), box.stored().keys()) == before
    assert downloads(box.server) == fetched


def test_rest_labels_only_what_is_in_the_inbox_now(box):
    box.sync(rest_is_ham=True)
    box.server.preload("INBOX", made("spam", 200))
    box.sync()
    assert box.labels()["spam100"] == "ham"
    assert "spam200" not in box.labels()


def test_a_mail_from_a_file_is_the_same_message(engine, server, tmp_path):
    store(engine, write_mbox(tmp_path / "mail.mbox", made("spam", 0, 1)))
    fill(server, 3)
    assert (box := Mailbox(engine, server)).sync().added == 10
    assert box.labels()["spam0"] == "spam"


def test_broken_mail_is_kept_and_huge_mail_is_counted(engine, server, monkeypatch):
    monkeypatch.setattr("triage.formats.limits.MESSAGE_BYTES", 1 << 20)
    broken = [b"", b"\xff\xfe\x00 no header", b"Subject: =?x?Q?\nContent-Type: multipart/mixed\n", b"Date: 0\n\n"]
    server.preload("INBOX", [*broken, mail("huge", "word " * 300_000), mail("plain", "hello")])
    server.preload("Sent", [b"To: \xff <\xfe@a.test>, (((, <>\n\n", b""])
    synced = Mailbox(engine, server).sync()
    assert (synced.added, synced.too_large, synced.missed) == (5, 1, 0)


def test_only_the_newest_are_fetched_but_then_all_that_comes(engine, server):
    server.preload("INBOX", made("ham", *range(5)))
    (box := Mailbox(engine, server, settings=Settings(newest=2))).sync()
    assert set(box.stored()) == {"ham3", "ham4"}
    server.preload("INBOX", made("ham", 5, 6, 7))
    assert box.sync().added == 3
    managing.change(engine, box.account, Settings(newest=100))
    assert box.sync().added == 3


def test_a_cut_or_cancelled_sync_resumes(engine, server):
    server.preload("INBOX", [mail(f"m{number}", "word " * 2000) for number in range(30)])

    def cancel(activity, share):
        if " of " in activity:
            raise Cancelled

    with relay(server.tls_port, cut_after=150_000) as port:
        box = Mailbox(engine, server, port)
        with pytest.raises(Cancelled):
            syncing.sync_all(engine, cancel)
        results = [syncing.sync_all(engine) for _ in range(3)]
    assert [bool(result.failures) for result in results] == [True, True, False]
    assert sum(result.added for result in results) == len(box.stored()) == 30


def test_folders_are_found_by_name_or_chosen(engine, start_server):
    server = start_server(without=("SPECIAL-USE",))
    server.preload("Clients/Spam", made("ham", 1))
    server.preload("Unerw&APw-nscht", made("spam", 1))
    server.preload("Junk", made("spam", 2))
    (box := Mailbox(engine, server)).sync()
    assert box.labels() == {"spam2": "spam"}
    managing.change(engine, box.account, Settings(chosen_folders={"junk": "Unerwünscht"}))
    box.sync()
    assert box.labels() == {"spam1": "spam"}
    with pytest.raises(AccountError, match="Clients/Spam"):
        Mailbox(engine, server, settings=Settings(chosen_folders={"junk": "Mistyped"}))


def test_a_renamed_or_deleted_folder_keeps_its_labels(engine, server):
    server.preload("Old", made("ham", 1))
    (box := Mailbox(engine, server, settings=Settings(chosen_folders={"archive": "Old"}))).sync()
    with server.client() as client:
        client.rename("Old", "Elsewhere")
    box.sync()
    assert box.labels() == {"ham1": "ham"}


def test_gmails_all_mail_is_the_archive_less_the_inbox(engine, server, monkeypatch):
    """Dovecot has no Gmail search, so this stands in for its answer."""
    server.preload("INBOX", made("spam", 1))
    server.preload("All Mail", made("spam", 1) + made("ham", 1))
    open_, folders = Connection.open.__func__, Connection.folders

    def open_as_gmail(cls, *arguments):
        (connection := open_(cls, *arguments)).is_gmail = True
        return connection

    def as_gmail(connection):
        listed = (folder for folder in folders(connection) if folder.name != "Archive")
        return [one._replace(flags=frozenset([r"\all"])) if one.name == "All Mail" else one for one in listed]

    monkeypatch.setattr(Connection, "open", classmethod(open_as_gmail))
    monkeypatch.setattr(Connection, "folders", as_gmail)
    monkeypatch.setattr(Connection, "archived_uids", lambda connection, labels: [2])
    (box := Mailbox(engine, server)).sync()
    assert (box.labels(), set(box.stored())) == ({"ham1": "ham"}, {"spam1", "ham1"})


def test_a_wrong_password_saves_nothing_and_replaces_nothing(engine, server, saved_secrets):
    with pytest.raises(SignInNeeded):
        managing.add(engine, server.login(), "wrong")
    assert not (saved.every(engine) or saved_secrets)
    box = Mailbox(engine, server)
    with pytest.raises(SignInNeeded):
        managing.add(engine, server.login(), "wrong")
    box.sync()


@pytest.mark.parametrize("how", ["account", "source", "everything"])
def test_removing_leaves_no_secret_and_no_state(engine, server, saved_secrets, home, how):
    fill(server, 2)
    (box := Mailbox(engine, server)).sync()
    labels = box.labels()
    assert not any(server.password.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    if how == "account":
        managing.remove(engine, box.account)
    elif how == "source":
        housekeeping.remove_source(engine, box.id)
    else:
        housekeeping.erase_everything(engine)
    assert not (saved_secrets or saved.every(engine) or list(home.glob("accounts/*")))
    assert box.labels() == (labels if how == "account" else {})
    (again := Mailbox(engine, server)).sync()
    assert again.labels() == labels


def test_a_restored_backup_does_not_take_later_tidies_for_the_users_moves(engine, server, tmp_path):
    fill(server, 2)
    (box := Mailbox(engine, server)).sync()
    housekeeping.back_up(engine, tmp_path / "backup.db")
    box.label("spam", "spam100")
    box.tidy()
    with Engine(tmp_path / "backup.db") as box.engine:
        box.sync()
        assert "spam100" not in box.labels()
        server.move_by_hand("ham100", "Junk")
        box.sync()
        assert box.labels(by_user=True) == {"ham100": "spam"}


def test_a_database_from_elsewhere_gets_no_secret_and_runs_no_command(engine, server, monkeypatch, tmp_path):
    managing.add(engine, server.login(), password_command=f"echo {server.password}")
    assert not syncing.sync_all(engine).failures
    monkeypatch.setenv("TRIAGE_HOME", str(tmp_path))
    assert [type(error) for error in syncing.sync_all(engine).failures.values()] == [SignInNeeded]


def test_microsoft_is_not_sent_a_password(engine, server):
    login = replace(server.login(), server=replace(server.login().server, host="outlook.office365.com", port=993))
    with pytest.raises(AccountError, match="only OAuth"):
        managing.check_takes_passwords(login)
