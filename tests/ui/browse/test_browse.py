from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from tests.support import rows, store, write_table
from triage.actions import labelling
from triage.actions.browsing import View
from triage.message import Kind, Label, Verdict
from triage.ui import theme
from triage.ui.dialogs.import_dialog import ImportDialog
from triage.ui.dialogs.rules_dialog import RulesDialog


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    user.settle()


def tints(text):
    """Map each tinted word to the colour behind it."""
    cursor, found = QTextCursor(text.document()), {}
    for start, end, _ in text.spans:
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        if cursor.charFormat().background().style() != Qt.BrushStyle.NoBrush:
            found[cursor.selectedText()] = cursor.charFormat().background().color().name()
    return found


def test_import_click_verdicts_highlights_undo_and_restart(launch, tmp_path):
    user = launch()
    assert user.window.welcome.isVisible()
    drop(user, write_table(tmp_path / "phone.csv", rows(90)))
    dialog = user.dialog(ImportDialog)
    assert "90 messages · 30 marked spam, 60 ham" in dialog.files.item(0).text()
    dialog.labels.none.click()
    user.click(dialog.start)
    user.return_to_window()
    assert (user.status, user.session.counts[View.UNSURE]) == ("90 added, 0 already there.", 90)
    assert "needs at least one SMS marked as spam and one as ham" in user.browse.reader.why.evidence.note.text()

    for given, (label, _, _) in enumerate(rows(20), 1):
        before = user.session.snapshot
        user.click(user.browse._label_buttons[label == "ham"])
        if {1, -1} <= set(user.session.snapshot.verdicts[given:].tolist()):
            break
    verdicts = [user.status_of(number).verdict for number in range(given + 1, 91)]
    truth = [label for label, _, _ in rows(90)[given:]]
    assert all(verdict in (label, Verdict.UNSURE) for verdict, label in zip(verdicts, truth, strict=True))
    moved = np.flatnonzero(user.session.snapshot.verdicts[given:] != before.verdicts[given:]) + given + 1
    assert user.status.startswith(f"Marked as {label}. {len(moved)} other message")

    assert user.list.selected_ids().tolist() == [given + 1]
    user.select(31)
    assert Counter(tints(user.browse.reader.text).values()).most_common(1)[0][0] == theme.LIGHT.spam
    user.click(user.window.status.show_moved)
    assert user.listed == moved.tolist()

    user.click(user.window.status.undo)
    assert user.session.snapshot.scores.log_odds.tolist() == before.scores.log_odds.tolist()
    user.press("Ctrl+Shift+Z")
    scores = user.session.snapshot.scores.log_odds.tolist()
    user.window.close()

    again = launch()
    assert again.status_of(given)[:2] == (label, True)
    assert again.session.snapshot.scores.log_odds.tolist() == scores


def test_a_selection_is_labelled_and_cleared_in_one_step_each(user):
    user.select(100)
    user.press("Shift+Down", "Shift+Down", "S")
    assert [user.status_of(number).label for number in (100, 102, 103)] == [Label.SPAM, Label.SPAM, None]
    assert user.list.selected_ids().tolist() == [103]
    user.press("Ctrl+A", "C")
    assert not user.session.snapshot.table.labels.any()
    user.press("U")
    assert np.count_nonzero(user.session.snapshot.table.labels) == 83


def test_the_selection_and_scroll_position_hold_still(user, taught):
    user.press("Ctrl+4")
    user.select(reading := user.listed[50])

    def place():
        return user.list.selected_ids().tolist(), user.list.visualRect(user.list.currentIndex()).top()

    before, above = place(), user.listed[:5]
    labelling.label(taught, [*above, reading], Label.SPAM)  # as another window would
    user.until(lambda: user.status_of(reading).label is Label.SPAM)
    user.settle()
    assert not set(above) & set(user.listed)
    assert place() == before


def test_labelling_the_last_of_a_view_empties_it(user):
    user.press("Ctrl+3", "Ctrl+A", "H")
    assert set(user.listed) == set()
    assert user.browse.empty.isVisible()


def test_rapid_labels_all_count_and_share_retrainings(user):
    retrainings = []
    user.session.learning.connect(retrainings.append)
    user.select(90)
    user.press(*"H" * 20, wait=False)
    user.settle()
    assert user.session.snapshot.is_fresh
    assert [user.status_of(number).label for number in range(90, 111)] == [Label.HAM] * 20 + [None]
    assert retrainings.count(True) < 20


def test_single_keys_are_text_while_searching(user):
    before = user.session.snapshot.table.revision
    user.press("/")
    QTest.keyClicks(user.browse.search, "cash b")
    user.settle()
    assert (user.browse.search.text(), user.session.snapshot.table.revision) == ("cash b", before)
    wanted = [n for n, (_, _, text) in enumerate(rows(120), 1) if "cash" in text and "bonus" in text]
    assert user.listed == wanted
    user.press("Esc")
    assert len(user.listed) == 120 and user.list.hasFocus()


def test_operators_are_offered_while_typing(user):
    user.press("/")
    search = user.browse.search
    QTest.keyClicks(search, "cash -is:l")
    assert search.popup.isVisible()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(search.popup, key)
    user.settle()
    assert search.text() == "cash -is:labelled "
    assert user.listed == [n for n, (_, _, text) in enumerate(rows(120), 1) if "cash" in text and n > 80]


def test_a_search_ends_with_its_view(user):
    user.browse.search.setText("nothing like it")
    user.press("Ctrl+3")
    assert (user.browse.search.text(), len(user.listed)) == ("", 40)


def test_a_new_order_starts_at_the_top(user):
    user.press("Ctrl+3")
    for name in ("Most like spam first", "Most like ham first"):
        user.choose(next(action for action in user.browse.orders.actions() if action.text() == name))
        assert (user.list.verticalScrollBar().value(), user.list.selected_rows().tolist()) == (0, [0])


def test_the_order_and_the_layout_are_remembered(user, launch):
    user.choose(next(action for action in user.browse.orders.actions() if action.text() == "Most like spam first"))
    user.browse.splitter.setSizes([300, 700])
    listed, sizes = user.listed, user.browse.splitter.sizes()
    assert user.status_of(listed[0]).verdict is Verdict.SPAM and user.status_of(listed[-1]).verdict is Verdict.HAM
    user.window.close()
    again = launch()
    assert (again.listed, again.browse.splitter.sizes()[0]) == (listed, sizes[0])


def test_a_sender_rule_from_the_context_menu_is_explained_listed_and_removed(user):
    user.select(101)
    user.list.customContextMenuRequested.emit(user.list.rect().center())
    menu = user.dialog(QMenu)
    user.choose(next(action for action in menu.actions() if action.text() == "Always spam from this sender"))
    menu.close()
    assert user.browse.reader.why.evidence.lead.text() == "Your rule: always spam from this sender."
    user.choose(user.window.commands.rules)
    dialog = user.dialog(RulesDialog)
    assert dialog.list.item(0).text() == "Always spam from +447700900100"
    user.click(dialog.remove)
    assert (dialog.list.count(), user.status_of(101).verdict) == (0, Verdict.HAM)


def test_labels_that_look_wrong_are_kept_or_flipped_with_one_key(taught, launch):
    labelling.label(taught, [1], Label.HAM)
    labelling.label(taught, [2], Label.SPAM)
    user = launch()
    user.press("Ctrl+6")
    first, second = user.listed
    given = user.status_of(first).label, user.status_of(second).label
    user.press("K", "F")
    assert (user.listed, user.status_of(first).label) == ([], given[0])
    assert user.status_of(second).label not in (given[1], None)


def test_two_windows_and_the_command_line_share_one_database(user, launch, spawn, taught, tmp_path):
    other = launch()
    other.select(100)
    other.press("H")
    assert spawn("label", "spam", 101).wait() == 0
    store(taught, write_table(tmp_path / "more.csv", rows(5, start=500)))
    for one in (user, other):
        one.until(lambda one=one: len(one.listed) == 125 and one.session.snapshot.is_fresh)
        assert (one.status_of(100).label, one.status_of(101).label) == (Label.HAM, Label.SPAM)


def test_the_list_model_keeps_qts_rules(user, qtmodeltester):
    qtmodeltester.check(user.list.rows)
    assert user.list.rows.index(0).data(Qt.ItemDataRole.AccessibleTextRole).startswith("Came marked as spam")


def test_a_doubted_label_is_explained_by_the_other_labels(taught, launch):
    labelling.label(taught, [1], Label.HAM)
    user = launch()
    reader = user.browse.reader
    user.press("Ctrl+6")
    why, against = reader.explained.explanation, user.session.snapshot.trained.models[Kind.SMS].suspects.against
    assert (user.listed, why.log_odds) == ([1], pytest.approx(against[0], rel=0.05))
    assert reader.why.evidence.note.text().endswith("your other labels suggest spam.")
    assert Counter(tints(reader.text).values()).most_common(1)[0][0] == theme.LIGHT.spam
    user.press("Ctrl+5")
    user.select(1)
    assert reader.explained.explanation.log_odds == pytest.approx(user.status_of(1).log_odds)
