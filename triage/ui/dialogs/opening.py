"""Open or restore a database while no window shows it. An upgrade that takes a while shows its progress."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QProgressBar, QWidget

from triage.actions import housekeeping
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.progress import Progress
from triage.ui.dialogs import boxes, file_dialogs
from triage.ui.widgets.basic import Text, column

_Result = TypeVar("_Result")
_QUIET_SECONDS, _FRAME_SECONDS = 0.4, 0.03


def open_engine(path: Path | None) -> Engine:
    return _with_progress("Opening the database", lambda progress: Engine(path, progress=progress))


def open_or_recover(path: Path | None) -> Engine | None:
    """Open a database. If that fails, offer a backup or another database, until one opens or the user quits."""
    backup = None
    while True:
        try:
            if backup:
                restore(backup, path)
            return open_engine(path)
        except TriageError as error:
            print(f"triage: {error}", file=sys.stderr)
            box = boxes.message_box(None, "The database cannot be opened", str(error))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        restoring = box.addButton("Restore from a backup…", QMessageBox.ButtonRole.AcceptRole)
        another = box.addButton("Open another…", QMessageBox.ButtonRole.AcceptRole)
        box.addButton("Quit", QMessageBox.ButtonRole.RejectRole)
        box.exec()
        if box.clickedButton() not in (restoring, another):
            return None
        backup = choose_backup(None) if box.clickedButton() is restoring else None
        path = (boxes.choose_database(None) if box.clickedButton() is another else None) or path


def choose_backup(parent: QWidget | None) -> Path | None:
    title, filters = "Restore from a backup", boxes.DATABASE_FILTERS
    return next(iter(file_dialogs.open_files(parent, title, file_dialogs.BACKUPS, filters, many=False)), None)


def restore(backup: Path, database: Path | None) -> str:
    return _with_progress("Restoring the backup", lambda progress: housekeeping.restore(backup, database, progress))


class ProgressWindow(QDialog):
    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.CustomizeWindowHint | Qt.WindowType.WindowTitleHint)
        self.setWindowTitle("Triage")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.activity, self.bar = Text(role="heading"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.setMinimumWidth(26 * self.fontMetrics().height())
        note = Text("Your messages and labels are safe, even if this is interrupted.", "quiet")
        self.setLayout(column(self.activity, self.bar, note, spacing=12, margins=(24, 20, 24, 20)))

    def show_progress(self, activity: str, share: float) -> None:
        self.activity.setText(f"{activity}…")
        self.bar.setMaximum(1000 if share else 0)
        self.bar.setValue(round(1000 * share))
        self.show()


def _with_progress(activity: str, work: Callable[[Progress], _Result]) -> _Result:
    latest = activity, 0.0

    def report(activity: str, share: float) -> None:
        nonlocal latest
        latest = activity, share

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work, report)
        if wait([future], _QUIET_SECONDS).not_done:
            window = ProgressWindow()
            while wait([future], _FRAME_SECONDS).not_done:
                window.show_progress(*latest)
                QApplication.processEvents()
            window.close()
        return future.result()
