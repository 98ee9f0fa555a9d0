import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support import mail, store, write_mbox, write_table
from tests.topics import KNOWN, filed, names, teach_topics, topic_rows
from triage.actions.categories import editing
from triage.ui import destinations
from triage.ui.categories.picker import Picker
from triage.ui.dialogs.import_dialog import ImportDialog
from triage.ui.window import category_wiring


@pytest.fixture
def sorter(engine, tmp_path, launch):
    teach_topics(engine, tmp_path)
    return launch()


def rows(user):
    return {one.name: one for one in user.window.categories.destinations()}


def open_view(user, destination):
    user.window.go_to(destination)
    user.settle()


def type_into(user, field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.settle()


def test_without_categories_there_is_only_the_offer(user):
    assert list(rows(user)) == [category_wiring.EDIT.name]
    assert not user.browse.reader.why.isTabVisible(3)
    user.press("1", "0")
    assert not any(filed(user.session.engine))
    open_view(user, destinations.INSIGHTS)
    assert user.window.insights.categories.isHidden()


def test_from_no_categories_to_sorted_views(engine, tmp_path, launch):
    store(engine, write_table(tmp_path / "a.csv", topic_rows(10, tagged=False)))
    user = launch()
    for typed in ("cod", "Parcels", "Family"):  # the first completes to a usual name
        user.press("G")
        type_into(user, user.dialog(Picker).name, typed)
        user.return_to_window()
    user.press(*"123" * 3)
    assert filed(engine)[:13] == [*KNOWN * 4, None]
    assert user.browse.targets().tolist() == [13]

    open_view(user, rows(user)["Parcels"])
    assert set(user.listed) <= set(range(2, 31, 3))
    assert len(user.listed) == rows(user)["Parcels"].count >= 8
    user.select(user.listed[-1])
    assert user.browse.reader.headline.text().startswith("Parcels, ")
    assert user.browse.reader.why.category.lead.text().startswith("Parcels mostly for “")
    assert user.browse.reader.text.spans
    assert "Parcels" in user.list.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)


def test_a_key_is_undone_and_says_what_else_moved(sorter):
    open_view(sorter, rows(sorter)["Codes"])
    sorter.select(1)
    sorter.press("0")
    assert sorter.status.startswith("Filed under no category.")
    assert 1 not in sorter.listed
    sorter.press("U")
    assert 1 in sorter.listed

    sorter.list.selectionModel().clear()
    sorter.list._select(sorter.list.rows.rows_of(list(range(1, 25, 3))), sorter.list.rows.ids[:0])
    sorter.press("2")
    assert sorter.status.startswith("Filed 8 messages under Parcels. ")
    assert sorter.status.endswith("other messages changed category.")


def test_review_offers_the_likeliest_first_and_asks_again_after_undo(sorter):
    sorter.press("Ctrl+G")
    page, engine = sorter.window.categories.review, sorter.session.engine
    first = page.queue.current
    likeliest = KNOWN[(first - 1) % 3]
    assert first > 24
    assert page.answers[0].text().startswith(likeliest)
    assert page.answers[0].text().endswith(f"({KNOWN.index(likeliest) + 1})")
    sorter.click(page.answers[0])
    assert (filed(engine)[first - 1], page.strip.right.text()) == (likeliest, "1 of 1")
    assert page.queue.current != first
    sorter.press("U")
    assert (filed(engine)[first - 1], page.queue.current) == (None, first)
    sorter.press("Return")
    assert filed(engine)[first - 1] == likeliest


def test_review_comes_to_an_end(engine, tmp_path, launch):
    store(engine, write_table(tmp_path / "a.csv", topic_rows(1, tagged=False)))
    editing.add(engine, KNOWN)
    user = launch()
    user.press("Ctrl+G", "1", "S", "N")
    page = user.window.categories.review
    assert (page.done.isVisible(), page.done.title.text()) == (True, "Nothing left to ask")
    assert not page.answers[0].isEnabled()


def test_editing_the_list(sorter):
    open_view(sorter, category_wiring.EDIT)
    page, engine = sorter.window.categories.edit, sorter.session.engine
    assert page.usual["Codes"].isHidden()
    sorter.click(page.usual["Receipts"])
    type_into(sorter, page.new_name, "R&D <b>")
    page.list.setCurrentRow(4)
    sorter.click(page.up)
    sorter.click(page.up)
    assert names(engine) == ["Codes", "Parcels", "R&D <b>", "Family", "Receipts"]
    assert sorter.window.categories.commands.keys[2].iconText() == "R&D <b>"

    page.list.setCurrentRow(0)
    type_into(sorter, page.name, "Logins")
    page.heirs.aboutToShow.emit()
    sorter.choose(page.heirs.actions()[0])
    assert filed(engine)[:3] == ["Parcels", "Parcels", "Family"]
    sorter.press("Ctrl+Z")
    assert filed(engine)[:3] == ["Logins", "Parcels", "Family"]
    for _ in range(5):
        sorter.click(page.remove)
    assert list(rows(sorter)) == [category_wiring.EDIT.name]


def test_a_rule_for_a_list_is_made_and_removed(engine, tmp_path, launch):
    mails = [mail(name, "Hello", f"{name}@example.com", "List-Id: <club.example.org>\n") for name in ("ann", "bob")]
    store(engine, write_mbox(tmp_path / "a.mbox", mails))
    editing.add(engine, ["Club"])
    user = launch()
    menu = user.window.categories.commands.for_list
    menu.aboutToShow.emit()
    user.choose(menu.actions()[0])
    assert rows(user)["Club"].count == 2
    open_view(user, category_wiring.EDIT)
    user.click(user.window.categories.edit.remove_rule)
    assert rows(user)["Club"].count == 0


def test_search_and_export(sorter, tmp_path):
    sorter.browse.search.setText("category:parc OR category:codes -category:Codes")
    sorter.settle()
    assert len(sorter.listed) == rows(sorter)["Parcels"].count
    (folder := tmp_path / "out").mkdir()
    sorter.save_as(sorter.window.categories.commands.export, folder)
    assert sorted(path.name for path in folder.iterdir()) == ["Codes.csv", "Family.csv", "Parcels.csv"]


def test_the_import_dialog_offers_a_table_s_labels(launch, engine, tmp_path):
    user = launch()
    user.window.transfers.offer_import([write_table(tmp_path / "a.csv", topic_rows(2))])
    user.settle()
    dialog = user.dialog(ImportDialog)
    assert dialog.categories.use_tags.isVisible() and not dialog.categories.use_tags.isChecked()
    dialog.categories.use_tags.click()
    dialog.categories.tags["Parcels"].click()
    user.click(dialog.start)
    assert filed(engine) == ["Codes", None, "Family"] * 2
    assert user.status.startswith("6 added")


def test_insights_opens_the_messages_of_a_cell(sorter):
    editing.file(sorter.session.engine, [1], 2)
    sorter.session.refresh()
    open_view(sorter, destinations.INSIGHTS)
    cards = sorter.window.insights.categories
    assert cards.summary.text() == "SMS: the best guess was right for 23 of 24."
    assert cards.word_rows.rowCount() == 3
    cards.matrix.clicked.emit(cards.matrix.cells.index(1, 0))
    sorter.settle()
    assert (sorter.browse.title, sorter.listed) == ("Filed under Parcels, guessed Codes", [1])
