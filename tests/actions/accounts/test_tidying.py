import random
import threading
from contextlib import contextmanager

import pytest

from tests.accounts.mailbox import Mailbox, fill, made
from triage.accounts.client import Client
from triage.actions.accounts import managing, planning, reconciling, syncing, tidying
from triage.actions.accounts.account import Settings
from triage.engine.core import Engine
from triage.store.accounts.accounts import Role, SyncedFolder

BY_MOVE, BY_COPY = (), ("MOVE", "CONDSTORE")
SPAM = ["spam100", "spam101", "spam102"]


@pytest.fixture(params=[BY_MOVE, BY_COPY], ids=["move", "copy"])
def box(request, engine, start_server):
    fill(server := start_server(without=request.param))
    (box := Mailbox(engine, server)).sync()
    return box


class Killed(BaseException):
    pass


@contextmanager
def cut(monkeypatch, is_due, *, after, error=ConnectionResetError):
    """Fail at the first command for which `is_due`: before it is sent, or after the server has carried it out."""
    setting_up, has_cut = Client.__init__, []

    def set_up(client, *arguments, **options):
        setting_up(client, *arguments, **options)
        send = client._imap._simple_command

        def send_or_fail(*words):
            if has_cut or not is_due(" ".join(word for word in words[:2] if isinstance(word, str)).upper()):
                return send(*words)
            has_cut.append(words)
            if after:
                send(*words)
            raise error

        client._imap._simple_command = send_or_fail

    with monkeypatch.context() as patch:
        patch.setattr(Client, "__init__", set_up)
        try:
            yield has_cut
        except Killed:
            assert has_cut


def test_tidy_moves_spam_and_rescued_mail_and_undo_restores_all(box):
    box.server.preload("INBOX", made("ham", 200), "T")
    box.server.preload("Junk", made("ham", 300))
    box.sync()
    box.label("ham", "ham300")
    before, labels = box.server.contents(), box.labels()
    assert box.plan() == dict.fromkeys(SPAM, "Junk") | {"ham300": "INBOX"}
    assert str(box.tidy()) == "Moved 1 mail to the inbox and 3 mails to Junk."
    assert box.server.subjects("INBOX") == ["ham100", "ham101", "ham102", "ham200", "ham300"]
    box.sync()
    assert (box.labels(), box.plan()) == (labels, {})
    with Engine() as box.engine:  # after a restart
        box.undo()
        assert (box.server.contents(), box.labels()) == (before, labels)
        assert tidying.last_tidy(box.engine) is None


def test_a_rescue_from_triages_own_move_teaches_and_is_not_undone(box):
    box.tidy()
    box.server.move_by_hand("spam100", "Archive")
    outcome = box.undo()
    assert (len(outcome.moved), outcome.overtaken) == (2, 1)
    assert box.labels(by_user=True) == {"spam100": "ham"}
    assert "spam100" in box.server.subjects("Archive")


def test_single_moves_of_an_older_tidy_can_be_undone(box):
    first = box.tidy().tidy
    box.label("spam", "ham100")
    box.tidy()
    box.server.renumber("Junk")
    one = next(move for move in tidying.moves_of(box.engine, first) if move.step.message_id == box.stored()[SPAM[0]].id)
    tidying.undo(box.engine, first, [one.id])
    assert box.server.subjects("INBOX") == ["ham101", "ham102", "spam100"]
    assert [(tidy.moved, tidy.undoable) for tidy in tidying.past_tidies(box.engine)] == [(1, 1), (3, 2)]


def test_of_an_approved_plan_only_what_still_holds_is_moved(box):
    box.label("spam", *SPAM)
    steps = planning.plan(box.engine, box.engine.retrain())
    box.label("ham", "spam100")
    box.server.move_by_hand("spam101", "Archive")
    box.server.preload("INBOX", made("spam", 200))
    box.server.renumber("INBOX")
    assert str(tidying.tidy(box.engine, steps)) == "Moved 1 mail to Junk. Left 2 mails that had changed since."
    assert [one for one in box.server.subjects("INBOX") if "spam" in one] == ["spam100", "spam200"]


@pytest.mark.parametrize("is_renumbered", [False, True])
@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("command", ["MOVE", "COPY", "STORE", "EXPUNGE"])
def test_a_kill_in_mid_move_doubles_nothing_and_teaches_nothing(
    engine, start_server, monkeypatch, command, after, is_renumbered
):
    fill(server := start_server(without=BY_MOVE if command == "MOVE" else BY_COPY), 2)
    (box := Mailbox(engine, server)).sync()
    box.label("spam", "spam100")
    box.label("ham", "ham100", "ham101", "ham102")
    before, labels = server.contents(), box.labels(by_user=False)
    with cut(monkeypatch, lambda words: words == f"UID {command}", after=after, error=Killed) as has_cut:
        tidying.tidy(engine)
    assert has_cut
    if is_renumbered:
        server.renumber("INBOX")
    assert box.sync().taught == 0
    box.tidy()
    assert server.subjects("Junk").count("spam100") == 1
    assert ("spam100", "") not in server.contents()["INBOX"]
    while tidying.last_tidy(engine):
        box.undo()
    assert box.labels(by_user=False) == labels
    # A renumbered original that was already marked as deleted can no longer be told from the user's own.
    assert {
        folder: [one for one in mails if not (is_renumbered and one[1] == "T")]
        for folder, mails in server.contents().items()
    } == before


def test_two_tidies_at_once_move_each_mail_once(box):
    with Engine() as other:
        (thread := threading.Thread(target=tidying.tidy, args=(other,))).start()
        box.tidy()
        thread.join()
    assert [one for one in box.server.subjects("Junk") if one in SPAM] == SPAM
    assert not box.labels(by_user=True)


def test_it_says_why_it_cannot_move(engine, start_server):
    fill(server := start_server(without=("MOVE", "UIDPLUS")), 2)
    (box := Mailbox(engine, server)).sync()
    box.label("spam", "spam100")
    before = server.contents()
    assert "neither MOVE nor UID EXPUNGE" in str(tidying.tidy(engine).failures[box.id])
    managing.change(engine, box.account, Settings(chosen_folders={"junk": ""}))
    assert "No Junk folder" in str(tidying.tidy(engine).failures[box.id])
    assert server.contents() == before


def test_good_mail_in_junk_is_found_until_the_user_has_labelled_it(engine, server):
    fill(server, 40)
    server.preload("Junk", made("ham", 300))
    (box := Mailbox(engine, server)).sync()
    assert planning.probably_good(engine, engine.retrain()).tolist() == [box.stored()["ham300"].id]
    assert "ham300" not in box.plan()
    box.label("ham", "ham300")
    assert not len(planning.probably_good(engine, engine.retrain()))
    assert box.plan()["ham300"] == "INBOX"


@pytest.mark.parametrize("seed", range(2))
def test_any_mix_of_moves_syncs_tidies_undos_and_cuts_keeps_the_promises(engine, start_server, monkeypatch, seed):
    monkeypatch.setattr(reconciling, "GRACE_SECONDS", 0)  # these cuts leave no command on its way
    fill(server := start_server(without=(BY_MOVE, BY_COPY)[seed % 2]), 12)
    (box := Mailbox(engine, server)).sync()
    chance, own_labels, first_labels = random.Random(seed), {}, box.labels()
    arrivals, touched = iter(range(200, 999)), set()
    unsynced = set()  # a mail that moves twice between syncs shows only where it ends up

    def whereabouts():
        return [
            (one, folder) for folder, mails in server.contents().items() for one, flags in mails if "T" not in flags
        ]

    def run(work):
        countdown = iter(range(chance.randrange(30) if chance.random() < 0.4 else 999, -999, -1))
        changes = chance.sample(["UID MOVE", "UID COPY", "UID STORE", "UID EXPUNGE", *[""] * 4], 1)
        error = chance.choice([Killed, ConnectionResetError]) if changes[0] else ConnectionResetError
        is_due = (lambda words: words in changes) if changes[0] else (lambda words: not next(countdown))
        with cut(monkeypatch, is_due, after=chance.random() < 0.5, error=error) as has_cut:
            work()
        # Until a whole sync has followed a cut, nothing can tell who made a move that Triage had begun.
        if has_cut:
            unsynced.update(subject for subject, _ in whereabouts())
        else:
            unsynced.clear()

    everything = {subject for subject, _ in whereabouts()}
    for _ in range(45):
        step, places = (
            chance.choice(["move"] * 4 + ["sync", "tidy", "tidy", "undo", "arrive", "renumber"]),
            whereabouts(),
        )
        singles = [one for one in places if [subject for subject, _ in places].count(one[0]) == 1]
        if step == "move" and (movable := sorted(one for one in singles if one[0] not in unsynced)):
            subject, source = chance.choice([one for one in movable if len(one[0]) > 5] or movable)
            target = chance.choice([folder for folder in ("INBOX", "Junk", "Archive") if folder != source])
            server.move_by_hand(subject, target, source=source)
            unsynced.add(subject), touched.add(subject)
            if "Junk" in (source, target):
                own_labels[subject] = "spam" if target == "Junk" else "ham"
        elif step == "arrive":
            server.preload("INBOX", made("spam", number := next(arrivals)))
            unsynced.add(f"spam{number}"), everything.add(f"spam{number}")
        elif step == "renumber":
            server.renumber(chance.choice(["INBOX", "Junk", "Archive"]))
        elif step == "sync":
            run(lambda: syncing.sync_all(engine))
        elif step == "tidy":
            run(lambda: tidying.tidy(engine))
        elif step == "undo" and (number := tidying.last_tidy(engine)):
            run(lambda: tidying.undo(engine, number))
        assert {subject for subject, _ in whereabouts()} == everything, "a mail was lost"
    box.tidy()
    assert sorted(subject for subject, _ in whereabouts()) == sorted(everything), "a mail was doubled"
    assert {(subject, one.message.folder) for subject, one in box.stored().items()} == set(whereabouts())
    assert box.labels(by_user=True) == own_labels
    untouched = {subject: label for subject, label in box.labels().items() if subject not in touched}
    assert untouched == {subject: label for subject, label in first_labels.items() if subject not in touched}


def test_a_plan_for_many_folders_is_said_briefly():
    folders = [SyncedFolder(number, 1, name, Role.CATEGORY, number, 1, 1, None) for number, name in enumerate("ABCDE")]
    steps = [planning.Step(1, 1, folders[0], target) for target in folders]
    assert planning.described(steps) == "1 mail to A, 1 mail to B, 1 mail to C and 2 mails to 2 other folders"
