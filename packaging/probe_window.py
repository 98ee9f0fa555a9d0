"""Start the installed `triage-window` as Windows does, with no streams. Print what it shows, and close it."""

import json
import os
import sys
import traceback
from importlib.metadata import entry_points
from types import TracebackType
from unittest.mock import patch

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from triage.ui import application
from triage.ui.window import crashes
from triage.ui.window.main_window import MainWindow

PREPARE = application.prepare
OUTPUT, ERRORS = sys.stdout, sys.stderr


def prepare_and_watch(app: QApplication) -> None:
    PREPARE(app)
    timer = QTimer(app, interval=200)
    timer.timeout.connect(report_when_settled)
    timer.start()


def report_when_settled() -> None:
    for window in list(MainWindow.open_windows):
        if window.windowHandle().isExposed() and window.session.is_idle:
            shown = {"title": window.windowTitle(), "rows": window.browse.list.rows.rowCount()}
            print(json.dumps(shown), file=OUTPUT, flush=True)
            window.close()


def fail(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Stand in for the app's crash dialog, which would wait for a click."""
    traceback.print_exception(kind, error, trace, file=ERRORS)
    os._exit(1)


if __name__ == "__main__":
    (entry,) = entry_points(group="gui_scripts", name="triage-window")
    sys.excepthook = fail
    with (
        patch.multiple(sys, stdin=None, stdout=None, stderr=None),
        patch.object(application, "prepare", prepare_and_watch),
        patch.object(crashes, "report", fail),
    ):
        sys.exit(entry.load()())
