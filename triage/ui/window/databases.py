"""Backing up the database, restoring it, and opening another."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from triage.actions import housekeeping
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.ui.dialogs import boxes, file_dialogs, opening
from triage.ui.jobs import Jobs
from triage.ui.session import Session


class Databases:
    def __init__(self, window: QWidget, session: Session, jobs: Jobs, new_window: Callable[[Engine], QWidget]) -> None:
        self._window, self._session, self._jobs, self._new_window = window, session, jobs, new_window

    def back_up(self) -> None:
        def copy(path: Path) -> str:
            housekeeping.back_up(self._session.engine, path)
            return f"Backed up to {path.name}."

        formats = {"Triage database (*.db)": ".db"}
        if path := file_dialogs.save_as(self._window, "Back up", file_dialogs.BACKUPS, "Triage backup", formats):
            self._jobs.run("Backing up", None, partial(copy, path))

    def restore(self) -> None:
        if backup := opening.choose_backup(self._window):
            detail = "It takes the place of the open database, which is kept aside under another name."
            boxes.confirm(self._window, f"Restore “{backup.name}”?", detail, "Restore", partial(self._restore, backup))

    def open_another(self) -> None:
        try:
            if path := boxes.choose_database(self._window):
                self._new_window(opening.open_engine(path)).show()
                self._window.close()
                self._window.deleteLater()
        except TriageError as error:
            self._session.failed.emit(str(error))

    def _restore(self, backup: Path) -> None:
        """The database must be closed meanwhile, so a new window opens it afterwards, restored or not."""
        database = self._session.engine.path
        QApplication.setQuitOnLastWindowClosed(False)
        try:
            self._window.close()
            try:
                title, detail = "The backup is restored", opening.restore(backup, database)
            except TriageError as error:
                title, detail = "Nothing was restored", str(error)
            window = self._new_window(opening.open_engine(database))
            window.show()
            boxes.tell(window, title, detail)
            self._window.deleteLater()
        finally:
            QApplication.setQuitOnLastWindowClosed(True)
