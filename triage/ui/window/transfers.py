"""Bringing messages in, and removing them again."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from triage.actions import housekeeping, import_process, importing
from triage.actions.housekeeping import Source
from triage.actions.importing import Request, Summary
from triage.actions.wording import counted
from triage.ui.dialogs import boxes, file_dialogs
from triage.ui.dialogs.import_dialog import ImportDialog
from triage.ui.jobs import Jobs
from triage.ui.session import Notice, Session

_MOST_PROBLEMS = 6


class Transfers(QObject):
    started = Signal(bool)  # whether it is a refresh

    def __init__(self, window: QWidget, session: Session, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._session, self._engine, self._jobs = window, session, session.engine, jobs
        self._previewing = session.worker()

    def choose_files(self) -> None:
        self.offer_import(file_dialogs.open_files(self._window, "Import messages", file_dialogs.IMPORTS))

    def choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self._window, "Import a folder", file_dialogs.IMPORTS):
            self.offer_import([folder])

    def offer_import(self, paths: Sequence[Path]) -> None:
        if paths:
            names = [category.name for category in self._session.snapshot.categories.by_id.values()]
            dialog = ImportDialog(self._window, self._engine, self._previewing, paths, names)
            dialog.requested.connect(self.start_import)
            dialog.open()

    def start_import(self, requests: Sequence[Request]) -> None:
        def watch(share: float, summary: Summary) -> bool:
            return self._jobs.report(f"Importing: {summary.added + summary.already_there:,} messages", share)

        self.started.emit(False)
        self._session.is_importing = True
        self._jobs.run("Importing", 0, partial(import_process.run, self._engine, requests, watch), self._summarise)

    def refresh(self) -> None:
        """Read again each imported file that has changed."""

        def start(changed: list[Source]) -> None:
            if changed:
                self.start_import(importing.refresh_requests(changed))
            elif any(source.modified_at is not None for source in self._session.sources):
                self._session.notice.emit(Notice("No imported file has changed."))

        self.started.emit(True)
        self._jobs.run("Looking for changes", None, partial(importing.changed_sources, self._engine), start)

    def add_samples(self) -> None:
        self._jobs.run("Importing", None, partial(importing.add_samples, self._engine), self._summarise)

    def remove_source(self, source_id: int, name: str, *, is_account: bool) -> None:
        untouched = (
            "So will its password. Nothing on the server is touched." if is_account else "The file is not touched."
        )
        detail = f"Its messages, their labels and all that they taught will go. {untouched}"
        boxes.confirm(self._window, f"Remove “{name}”?", detail, "Remove", partial(self.remove_now, source_id))

    def remove_now(self, source_id: int) -> None:
        self._remove(lambda: f"Removed {counted(housekeeping.remove_source(self._engine, source_id), 'message')}.")

    def erase_everything(self) -> None:
        def erase() -> str:
            housekeeping.erase_everything(self._engine)
            return "Erased everything."

        detail = "Every message, label and rule in Triage will go, for good. Your own files are not touched."
        boxes.confirm(self._window, "Erase everything?", detail, "Erase", partial(self._remove, erase))

    def _remove(self, work: Callable[[], str]) -> None:
        self._session.clear_history()
        self._jobs.run("Removing", None, work)

    def _summarise(self, summary: Summary) -> None:
        self._session.notice.emit(Notice(str(summary), offers_review=summary.added > 0))
        if summary.problems:
            more = len(summary.problems) + summary.more_problems - _MOST_PROBLEMS
            lines = [str(summary), *summary.problems[:_MOST_PROBLEMS], *([f"And {more:,} more."] * (more > 0))]
            boxes.tell(self._window, "Some of it could not be imported", "\n\n".join(lines))
