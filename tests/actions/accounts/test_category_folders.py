import random

import pytest

from tests.accounts.mailbox import Mailbox, fill
from tests.support import mail
from triage.actions.accounts import managing
from triage.actions.categories import editing

TOPICS = {
    "Receipts": "order total paid invoice card shipped parcel tax refund item",
    "Club": "match training pitch team coach league goal kit referee season",
}


def about(topic, *numbers):
    def text(number):
        return " ".join(random.Random(f"{topic}{number}").choices(TOPICS[topic].split(), k=30))

    return [mail(f"{topic}{n}", text(n), f"{n}@{topic}.test", f"Message-ID: <{topic}{n}@a.test>\n") for n in numbers]


def tie(box, ties):
    choice = managing.folder_choice(box.engine, box.account)
    managing.choose_folders(box.engine, box.account, choice, box.account.settings, ties)
    box.sync()


def filed(box, by_user):
    snapshot = box.engine.snapshot()
    rows = {subject: snapshot.table.row(one.id) for subject, one in box.stored().items()}
    table, by_id = snapshot.table.categories, snapshot.categories.by_id
    chosen = {
        subject: row for subject, row in rows.items() if table.filed[row] and table.is_filed_by_user[row] == by_user
    }
    return {subject: by_id[table.filed[row]].name if table.filed[row] > 0 else None for subject, row in chosen.items()}


def filing(box):
    return {subject: folder for subject, folder in box.plan().items() if subject.startswith(tuple(TOPICS))}


@pytest.fixture
def box(engine, server):
    fill(server)
    for topic in TOPICS:
        server.preload(topic, about(topic, *range(30)))
        server.preload("INBOX", about(topic, 100, 101))
    box = Mailbox(engine, server)
    assert managing.folder_choice(engine, box.account).own == {"Club": "Club", "Receipts": "Receipts"}
    tie(box, {topic: topic for topic in TOPICS})
    return box


def test_tied_folders_teach_and_tidy_files_without_learning_from_itself(box):
    taught, labels, before = filed(box, by_user=False), box.labels(), box.server.contents()
    assert taught == {f"{topic}{number}": topic for topic in TOPICS for number in range(30)}
    assert filing(box) == {f"{topic}{number}": topic for topic in TOPICS for number in (100, 101)}
    box.tidy()
    assert {"Club100", "Club101"} <= set(box.server.subjects("Club"))
    assert (filed(box, by_user=False), filed(box, by_user=True), box.labels()) == (taught, {}, labels)
    tie(box, {"Club": None})
    assert set(filed(box, by_user=False).values()) == {"Receipts"}
    box.undo()
    assert box.server.contents() == before


def test_the_users_moves_between_them_teach_and_stand(box):
    box.tidy()
    for subject, target in {"Club100": "INBOX", "Club101": "Receipts", "Receipts0": "Junk"}.items():
        box.server.move_by_hand(subject, target)
    assert box.sync().taught == 3
    assert filed(box, by_user=True) == {"Club100": None, "Club101": "Receipts"}
    assert box.labels(by_user=True) == {"Receipts0": "spam"}
    assert filing(box) == {}


def test_what_the_user_says_in_triage_moves_filed_mail(box):
    box.tidy()
    editing.file(box.engine, [box.stored()["Club0"].id], editing.find(box.engine, "Receipts").id)
    box.label("spam", "Receipts1")
    assert filing(box) == {"Club0": "Receipts", "Receipts1": "Junk"}


def test_a_tie_follows_a_merge_and_ends_with_its_category(box):
    receipts, club = (editing.find(box.engine, name).id for name in TOPICS)
    editing.remove(box.engine, club, heir_id=receipts)
    box.server.preload("Club", about("Club", 200))
    box.sync()
    assert filed(box, by_user=False)["Club200"] == "Receipts"
    editing.remove(box.engine, receipts)
    box.sync()
    assert (filed(box, by_user=False), filing(box)) == ({}, {})
