import gc
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from triage.engine.core import Engine
from triage.ui import application, theme
from triage.ui.window.main_window import MainWindow


class User:
    """Works a real window by keyboard and mouse, and waits for it after each step."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow(Engine())
        self.session, self.browse, self.list = self.window.session, self.window.browse, self.window.browse.list
        self.window.resize(1200, 760)
        self.window.show()
        self.return_to_window()
        self.settle()

    def until(self, condition):
        # Not qtbot.waitUntil, whose waits keep the interpreter's lock from the background threads.
        loop, timer, deadline = QEventLoop(), QTimer(interval=2), QTimer(singleShot=True)
        timer.timeout.connect(lambda: condition() and loop.quit())
        deadline.timeout.connect(loop.quit)
        timer.start()
        deadline.start(30_000)
        loop.exec()
        timer.stop()
        assert deadline.isActive(), "waited in vain"

    def settle(self):
        def is_idle():
            return all(window.session.is_idle for window in MainWindow.open_windows)

        while True:
            self.until(is_idle)
            # A change of size climbs the layouts one event at a time. Given a time, this runs until none is left.
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents, 5000)
            if is_idle():
                return

    def return_to_window(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def press(self, *keys, wait=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            if wait:
                self.settle()

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def choose(self, action):
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def select(self, message_id):
        (row,) = self.list.rows.rows_of([message_id])
        self.list.scrollTo(index := self.list.rows.index(int(row)))
        self.qtbot.mouseClick(self.list.viewport(), Qt.MouseButton.LeftButton, pos=self.list.visualRect(index).center())
        self.settle()

    def dialog(self, kind):
        (found,) = (one for one in self.window.findChildren(kind) if one.isVisible())
        return found

    def answer(self, text):
        self.click(
            next(button for button in self.dialog(QMessageBox).buttons() if button.text().replace("&", "") == text)
        )
        self.return_to_window()

    def will_choose(self, path):
        """Type a path into the next file dialog, and note how that dialog opened."""

        def fill_in():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                self._waiting_for_dialog.stop()
                name = dialog.findChild(QLineEdit, "fileNameEdit")
                self.offered = dialog.windowTitle(), Path(dialog.directory().path(), name.text())
                QTimer.singleShot(5000, dialog, dialog.reject)  # a failure must not hang the tests
                name.setText(str(path))
                dialog.accept()

        self._waiting_for_dialog = QTimer(interval=1)
        self._waiting_for_dialog.timeout.connect(fill_in)
        self._waiting_for_dialog.start()

    def save_as(self, action, path):
        self.will_choose(path)
        self.choose(action)
        if self.window in MainWindow.open_windows and not QApplication.activeModalWidget():
            self.return_to_window()

    def tab_to(self, widget):
        for _ in range(40):
            if widget.hasFocus():
                return
            self.press("Tab", wait=False)
        raise AssertionError("the keyboard cannot reach it")

    def activate(self, button):
        """Press a button by keyboard alone."""
        self.tab_to(button)
        self.press("Space")

    def take_offer(self, text):
        self.activate(next(button for button in self.window.pages.banners.buttons if button.text() == text))

    @property
    def banner(self):
        banners = self.window.pages.banners
        return banners.text.text() if banners.isVisible() else None

    @property
    def listed(self):
        return self.list.rows.ids.tolist()

    @property
    def status(self):
        return self.window.status.text.text()

    def status_of(self, message_id):
        return self.session.snapshot.status_of(message_id)


@pytest.fixture(scope="session")
def prepared(qapp, tmp_path_factory):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRIAGE_HOME", str(tmp_path_factory.mktemp("settings")))
        application.prepare(qapp)


@pytest.fixture
def launch(prepared, qtbot):
    yield lambda: User(qtbot)
    for window in list(MainWindow.open_windows):
        window.close()
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, MainWindow):
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    if theme.settings().contains("appearance") or theme.settings().contains("text size"):
        theme.settings().clear()
        theme.apply()


@pytest.fixture
def user(taught, launch):
    return launch()
