import os

from tests.support import TAUGHT, rows, write_table
from triage.actions import importing, labelling
from triage.actions.browsing import View
from triage.model.scorer import Cutoffs
from triage.ui import destinations

MIXED = [("", "", "lunch prize"), ("", "", "claim the dinner")]


def grow(path, more):
    write_table(path, TAUGHT + more)
    os.utime(path, (later := path.stat().st_mtime + 5, later))


def test_a_second_visit_by_keyboard(user, launch, taught, tmp_path):
    labelling.set_cutoffs(taught, Cutoffs(0.001, 0.999))
    assert (user.banner, destinations.NEW in user.window.sidebar.destinations) == (None, False)
    user.press("F5")
    assert user.status == "No imported file has changed."
    user.window.close()
    grow(tmp_path / "taught.csv", rows(30, labelled=False, start=200) + MIXED)

    user = launch()
    assert user.banner == "taught.csv has changed since your last visit."
    user.take_offer("Refresh (F5)")
    assert user.banner.startswith("32 new: 10 spam, 2 need you.")
    user.take_offer("Show new")
    assert (sorted(user.listed), user.banner) == (list(range(121, 153)), None)
    user.browse.search.setText("is:new is:unsure")
    user.settle()
    assert sorted(user.listed) == [151, 152]
    user.press("Ctrl+1")
    asked = set()
    for _ in range(2):
        asked.add(user.window.review.reader.explained.id)
        user.press("H")
    assert asked == {151, 152}
    assert user.window.review.advice.text().startswith("Everything new is sorted")
    user.window.close()

    user = launch()
    assert (user.banner, user.session.counts[View.NEW]) == (None, 0)


def test_what_the_command_line_brought_meanwhile_is_new(user, launch, taught, tmp_path):
    user.window.close()
    grow(tmp_path / "taught.csv", rows(3, labelled=False, start=200))
    importing.refresh(taught)
    assert launch().banner == "3 new: 1 spam, none needs you."


def test_an_import_that_changes_old_verdicts_says_so(user, tmp_path):
    before = user.session.snapshot
    contrary = [("ham", sender, text) for label, sender, text in rows(300, start=300) if label == "spam"]
    user.window.transfers.start_import([importing.Request(write_table(tmp_path / "more.csv", contrary))])
    user.settle()
    moved = user.session.snapshot.moved_since(before, []).tolist()
    assert len(moved) > 1 and user.banner.endswith(f"{len(moved)} older messages changed verdict.")
    user.take_offer("Show changed")
    assert sorted(user.listed) == moved
