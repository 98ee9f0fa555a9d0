import gc
import os
import random
import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from triage.actions import importing
from triage.engine.core import Engine
from triage.ui import destinations, theme
from triage.ui.dialogs.boxes import Dialog
from triage.ui.launch import missing_library
from triage.ui.window import crashes

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


def test_dark_and_light(user):
    for appearance, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        theme.choose("appearance", appearance)
        user.settle()
        image = user.window.grab().toImage()
        assert image.pixelColor(image.width() - 30, image.height() // 2).name() == colours.surface


def test_every_page_fits_a_small_screen_at_double_text_size(engine, launch):
    importing.add_samples(engine)
    theme.choose("text size", 200)
    user = launch()
    user.window.resize(1024, 640)
    for destination in destinations.FIXED:
        user.window.go_to(destination)
        user.settle()
        page = user.window.pages.current
        assert user.window.size().toTuple() == (1024, 640) and page.minimumSizeHint().width() <= page.width()
    names = user.window.sidebar.list
    assert names.fontMetrics().horizontalAdvance("Check labels") + 20 < names.viewport().width()


def test_why_needs_no_scrolling_on_a_small_screen(engine, launch):
    importing.add_samples(engine)
    user = launch()
    user.window.resize(1024, 640)
    for key, page in (("Ctrl+5", user.browse), ("Ctrl+1", user.window.review)):
        user.press(key)
        for _ in range(6):
            user.press("N")
            assert page.reader.why.evidence.verticalScrollBar().maximum() == 0


def test_every_control_that_takes_the_keyboard_has_a_name(user):
    user.press("Ctrl+7", "Ctrl+K")
    controls = [
        one for one in user.window.findChildren(QWidget) if one.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    ]
    faces = {one: QAccessible.queryAccessibleInterface(one) for one in controls if not one.focusProxy()}
    assert len(faces) > 30
    assert [one for one, face in faces.items() if not face.text(QAccessible.Text.Name)] == []


def test_a_question_mark_shows_the_shortcuts(user):
    user.press("?")
    shown = [label.text() for label in user.dialog(Dialog).findChildren(QLabel)]
    assert shown[shown.index("Mark as spam") + 1] == "S"


def test_an_unexpected_exception_shows_a_dialog_and_logs_no_message_text(user, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", crashes.report)
    text = user.browse.reader.explained.message.text
    user.session.change(lambda: int(text))
    user.settle()
    assert "errors.log" in user.dialog(QMessageBox).informativeText()
    log = (home / "errors.log").read_text()
    assert "ValueError" in log and "test_appearance.py" in log and text not in log


def test_qt_does_not_lose_references_to_none(prepared):
    label, before = QLabel(), sys.getrefcount(None)
    for _ in range(1000):
        label.setText("x")
    assert before - sys.getrefcount(None) < 100


@linux_only
@pytest.mark.parametrize(("display", "said"), [("", "There is no display"), (":59997", "cannot be reached")])
def test_without_a_display_there_is_a_sentence_and_no_abort(spawn, display, said):
    process = spawn(env=os.environ | {"QT_QPA_PLATFORM": "", "WAYLAND_DISPLAY": "", "DISPLAY": display})
    _, error = process.communicate()
    assert process.returncode == 1
    assert said in error or "Qt needs the library" in error


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-icccm.so.4", "libxcb-icccm4"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    assert missing_library(f"{library}: cannot open shared object file").endswith(f"apt install {package}")


def test_a_soak_keeps_memory_flat_and_ends_with_the_scores_of_a_fresh_start(user):
    chance, sizes = random.Random(0), []
    keys = [*"SSHHHCUUN", "Ctrl+Y", "Down", "Home", *(f"Ctrl+{view}" for view in range(1, 7))]
    for _ in range(10):
        for _ in range(20):
            user.press(*chance.choices(keys, k=25), wait=False)
            user.until(lambda: True)
        user.settle()
        gc.collect()
        sizes.append((psutil.Process().memory_info().rss / 1e6, len(QApplication.allWidgets())))
    assert min(size for size, _ in sizes[-3:]) - max(size for size, _ in sizes[:4]) < 25
    assert sizes[-1][1] == sizes[0][1]
    assert user.session.snapshot.table.revision.labels > 1000
    with Engine() as fresh:
        assert fresh.retrain().scores.log_odds.tolist() == user.session.snapshot.scores.log_odds.tolist()


def test_a_click_on_its_tab_unfolds_a_squeezed_why_panel(user):
    reader = user.browse.reader
    tabs = reader.why.tabBar()
    reader.splitter.setSizes([reader.splitter.height(), 1])
    assert reader.why.height() < 2 * tabs.height()
    user.qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(0).center())
    user.settle()
    assert reader.why.height() == pytest.approx(reader.text.height(), abs=2)
