"""The QApplication, and what is set once for the whole process."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from triage.ui import theme
from triage.ui.dialogs.opening import open_or_recover
from triage.ui.widgets import icons
from triage.ui.window import crashes
from triage.ui.window.main_window import MainWindow


def run(database: Path | None, files: Sequence[Path]) -> int:
    qInstallMessageHandler(_explain_a_fatal_start)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    prepare(application)
    sys.excepthook = crashes.report
    if (engine := open_or_recover(database)) is None:
        return 1
    window = MainWindow(engine)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.closeAllWindows())
    window.show()
    window.transfers.offer_import(files)
    gc.freeze()
    return application.exec()


def prepare(application: QApplication) -> None:
    application.setApplicationName("Triage")
    application.setDesktopFileName("org.triage.Triage")
    application.setWindowIcon(icons.application_icon())
    application.setStyle("Fusion")
    theme.install(application)
    # A paint calls into Python many times, and each call may wait this long for a busy background thread.
    sys.setswitchinterval(0.0005)
    # The automatic collector may destroy a Qt object on a background thread, which crashes.
    gc.disable()
    timer = QTimer(application, interval=500)
    timer.timeout.connect(_collect_garbage)
    timer.start()


def _collect_garbage() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)


def _explain_a_fatal_start(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print("triage: The display cannot be reached. Start Triage from a desktop, or check DISPLAY.", file=sys.stderr)
        os._exit(1)
