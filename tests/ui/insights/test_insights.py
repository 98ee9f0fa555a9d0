import sys
import threading

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.support import WORDS, rows, store, write_table
from triage.actions import importing
from triage.message import Kind, Label
from triage.model.scorer import PRESETS


def board_of(user):
    user.press("Ctrl+7")
    return user.window.insights.board


def test_with_few_labels_each_picture_says_so(engine, launch, tmp_path):
    store(engine, write_table(tmp_path / "a.csv", rows(12)))
    board = board_of(launch())
    for card in (board.cutoffs, board.confusion, board.curve, board.words, board.models):
        assert not card.picture.isVisible()
        assert card.instead.text().startswith("Too few labels") and "4 spam and 8 ham" in card.instead.text()


def test_a_cell_of_the_matrix_opens_its_messages(user):
    board = board_of(user)
    plot = board.cutoffs.histogram.plot
    assert plot.visibleRegion().boundingRect().height() == plot.height() > 150
    assert sum(int(cell.text()) for cell in board.confusion.cells.values()) == 80
    assert all(bar.name in WORDS["spam"].lower() for bar in board.spam_words.bars)
    user.click(cell := board.confusion.cells[Label.SPAM, 1])
    assert len(user.listed) == int(cell.text())
    assert {user.status_of(number).label for number in user.listed} == {Label.SPAM}


def test_presets_and_dragging_move_the_cutoffs_for_good(user, taught):
    card = board_of(user).cutoffs
    user.click(card.presets["Strict"])
    assert taught.snapshot().table.cutoffs == PRESETS["Strict"]

    plot, line = card.histogram.plot, card.histogram.lines[1]
    start = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(line.value(), 0.5)))
    QTest.mouseMove(plot.viewport(), start)
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for step in (20, 60, 120):
        QTest.qWait(20)
        QTest.mouseMove(plot.viewport(), start + QPoint(step, 0))
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(120, 0))
    user.settle()
    assert taught.snapshot().table.cutoffs.spam > 0.95
    assert not any(button.isChecked() for button in card.presets.values())
    assert card.consequences.text().startswith("Of 1,000 good messages, fewer than 1 would be called spam (0 to ")


def test_the_samples_fill_every_picture(engine, launch, tmp_path):
    importing.add_samples(engine)
    store(engine, write_table(tmp_path / "a.csv", rows(30)))
    user = launch()
    board = board_of(user)
    user.click(user.window.insights.kinds[Kind.SMS])
    cards = board.cutoffs, board.confusion, board.curve, board.words, board.models, board.timeline, board.top_senders
    assert all(card.picture.isVisible() and card.width() > 300 for card in cards)
    assert [bar.name.split()[0] for bar in board.comparison.bars] == [
        "Triage",
        "Multinomial",
        "Bernoulli",
        "Gaussian",
        "Calling",
    ]
    assert board.senders.bars[0].name in ("80411", "60552")


def test_the_charts_are_imported_on_the_gui_thread(user, monkeypatch):
    threads = []

    class ProgressCallback:
        def find_spec(self, name, *_):
            if name == "triage.ui.insights.board":
                threads.append(threading.current_thread())

    monkeypatch.delitem(sys.modules, "triage.ui.insights.board", raising=False)
    monkeypatch.setattr(sys, "meta_path", [ProgressCallback(), *sys.meta_path])
    board_of(user)
    assert threads == [threading.main_thread()]
