from tests.support import rows, store, store_texts, write_table
from triage.actions import housekeeping, importing
from triage.actions.browsing import View
from triage.message import Label

OFFER = "Dear neighbour, the garden committee invites everybody to bring seedlings along on Saturday"


def asked(user):
    return user.window.review.reader.explained.id


def test_answer_skip_back_and_undo(user):
    user.press("Ctrl+1")
    first = asked(user)
    user.press("H")
    second = asked(user)
    user.press("N")
    assert len({first, second, asked(user)}) == 3
    assert (user.status_of(first).label, user.status_of(second).label) == (Label.HAM, None)
    user.press("B")
    assert asked(user) == second
    user.press("U")
    assert (asked(user), user.status_of(first).label, user.window.review.strip.given.text()) == (first, None, "0")


def test_the_next_question_is_there_before_the_retraining(user):
    user.press("Ctrl+1")
    first = asked(user)
    user.press("H", wait=False)
    assert asked(user) != first


def test_one_key_labels_the_near_copies_as_one_step(taught, launch, tmp_path):
    copies = store_texts(taught, tmp_path, *(f"{OFFER} {ending}" for ending in ("morning", "noon", "night")))
    user = launch()
    user.press("Ctrl+1")
    while asked(user) not in copies:
        user.press("N")
    assert user.window.review.copies.text().startswith("2 near-copies")
    user.press("Shift+S")
    assert [user.status_of(number).label for number in copies] == [Label.SPAM] * 3
    user.press("Ctrl+Z")
    assert [user.status_of(number).label for number in copies] == [None] * 3


def test_from_nothing_to_sorted_and_told_to_stop(engine, launch, tmp_path):
    truth = rows(400)
    store(engine, write_table(tmp_path / "a.csv", truth), False, None)
    user = launch()
    user.press("Ctrl+1")
    review = user.window.review
    for _ in range(100):
        if review.advice.isVisible():
            break
        user.press(truth[asked(user) - 1][0][0].upper())
    assert "You can stop here" in review.advice.text()
    assert int(review.strip.given.text()) >= 10
    assert review.strip.unsure.text() == str(user.session.counts[View.UNSURE])
    right, recent = map(int, review.strip.right.text().split(" of "))
    assert recent / 2 < right <= recent
    agreement = user.session.snapshot.sorted_as * [1 if label == "spam" else -1 for label, _, _ in truth]
    assert agreement.min() >= 0 and agreement.mean() >= 0.98
    user.activate(review.clean_up)
    assert user.window.pages.clean_up.isVisible()


def test_removing_a_source_starts_review_afresh(engine, launch, tmp_path):
    importing.add_samples(engine)
    user = launch()
    user.press("Ctrl+1", "H", "Ctrl+5")
    housekeeping.remove_source(engine, user.session.sources[0].id)
    mine = store_texts(engine, tmp_path, "one", "two", "three")
    user.until(lambda: len(user.listed) == 3)
    user.press("Ctrl+1", "B", "S")
    assert [user.status_of(number).label for number in mine].count(Label.SPAM) == 1
    assert user.session.review_session.first_unsure == 3


def test_it_says_when_nothing_is_left(engine, launch, tmp_path):
    store_texts(engine, tmp_path, "one", "two")
    user = launch()
    user.press("Ctrl+1", "S", "N")
    assert user.window.review.done.isVisible()
    user.press("Ctrl+5", "Ctrl+1", "H")
    assert user.session.snapshot.table.labels.all()
    assert user.window.review.done.isVisible()
    assert user.window.review.done.title.text() == "Nothing left to ask"
    assert not user.window.commands.spam.isEnabled()
