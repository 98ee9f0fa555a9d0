import pytest
from PySide6.QtWidgets import QApplication

from tests.support import mail, store, store_texts, write_mbox
from triage.actions import labelling
from triage.message import Label, Verdict

LIST = "List-Id: Garden club <club.lists.example>\nList-Unsubscribe: <https://lists.example/leave>\n"


@pytest.fixture
def user(engine, launch, tmp_path):
    senders = [("Shop <news@shop.example>", "")] * 4 + [("Ann <ann@home.example>", LIST)] * 3
    senders += [("Bob <bob@shop.example>", LIST)] * 2
    mails = [mail(f"Subject {n}", f"body {n}", sender, headers) for n, (sender, headers) in enumerate(senders)]
    store(engine, write_mbox(tmp_path / "a.mbox", mails))
    user = launch()
    user.press("Ctrl+9")
    return user


def groups(user):
    rows = user.window.pages.senders.rows
    return [rows.entry(row)[0][:3] for row in range(rows.rowCount())]


def labels(user):
    return user.session.snapshot.table.labels.tolist()


def test_mail_is_grouped_by_sender_domain_or_list(user):
    assert groups(user) == [("news@shop.example", 4, 0), ("ann@home.example", 3, 0), ("bob@shop.example", 2, 0)]
    user.tab_to(user.window.pages.senders.tabs)
    user.press("Right")
    assert groups(user) == [("@shop.example", 6, 0), ("@home.example", 3, 0)]
    user.press("Right")
    assert groups(user) == [("list:club.lists.example", 5, 0)]
    user.press("X")
    assert labelling.rules(user.session.engine) == {"list:club.lists.example": Label.SPAM}
    assert groups(user) == [("list:club.lists.example", 5, 5)]


def test_one_key_labels_a_group_and_one_undoes_it(user):
    user.press("S", "H")
    assert labels(user) == [1] * 4 + [-1] * 3 + [0] * 2
    assert groups(user)[0] == ("news@shop.example", 4, 4)
    user.press("U")
    assert labels(user) == [1] * 4 + [0] * 5


def test_rules_for_a_selection_are_one_step(user):
    user.press("Shift+Down", "A")
    assert [user.status_of(number).verdict for number in (1, 5, 9)] == [Verdict.HAM, Verdict.HAM, Verdict.UNSURE]
    user.press("U")
    assert labelling.rules(user.session.engine) == {}


def test_a_group_is_found_and_opened(user):
    user.press("/", "B", "O", "B", "Return", "Return")
    assert (user.browse.title, sorted(user.listed)) == ("From Bob", [8, 9])
    user.press("Backspace")
    assert user.window.pages.senders.list.hasFocus() and groups(user) == [("bob@shop.example", 2, 0)]


def test_only_ham_offers_its_address_to_unsubscribe(user):
    unsubscribe = user.window.pages.senders.card.unsubscribe
    user.press("Down", "S", "B")
    assert not unsubscribe.isVisible()
    user.press("H", "B")
    user.activate(unsubscribe.copy)
    assert QApplication.clipboard().text() == "https://lists.example/leave"


def test_the_spellings_of_a_number_are_one_sender(engine, launch, tmp_path):
    for sender in ("07700 900123", "+447700900123"):
        store_texts(engine, tmp_path, f"hello from {sender}", sender=sender)
    user = launch()
    user.browse.search.setText("from:07700900123")
    user.settle()
    assert len(user.listed) == 2
    user.press("Ctrl+9")
    assert groups(user) == [("+447700900123", 2, 0)]
