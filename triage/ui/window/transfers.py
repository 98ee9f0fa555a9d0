"""The long jobs of the File menu: import, export, removal and backup. They run one at a time."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from triage.actions import exporting, housekeeping, import_process, importing
from triage.actions.browsing import Ids
from triage.actions.importing import Request, Summary
from triage.actions.wording import counted
from triage.ui.dialogs import boxes
from triage.ui.dialogs.import_dialog import ImportDialog
from triage.ui.session import Notice, Session
from triage.ui.window.status_line import StatusLine

_MESSAGE_FORMATS = {"Spreadsheet (*.csv)": ".csv", "Mailbox (*.mbox)": ".mbox", "JSON Lines (*.jsonl)": ".jsonl"}
_MOST_PROBLEMS = 6


class Transfers(QObject):
    def __init__(self, window: QWidget, session: Session, status: StatusLine) -> None:
        super().__init__(window)
        self._window, self._session, self._engine, self._status = window, session, session.engine, status
        self._worker, self._previewing = session.worker(), session.worker()
        self._cancelled = threading.Event()
        status.cancelled.connect(self._cancelled.set)
        self._worker.failed.connect(self._end)

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Import messages", str(Path.home()))
        self.offer_import(list(map(Path, names)))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder", str(Path.home())):
            self.offer_import([Path(name)])

    def offer_import(self, paths: Sequence[Path]) -> None:
        if paths:
            dialog = ImportDialog(self._window, self._engine, self._previewing, paths)
            dialog.requested.connect(self.start_import)
            dialog.open()

    def start_import(self, requests: Sequence[Request]) -> None:
        def watch(share: float, summary: Summary) -> bool:
            return self._progress(f"Importing: {summary.added + summary.already_there:,} messages", share)

        self._session.is_importing = True
        self._begin("Importing", 0, partial(import_process.run, self._engine, requests, watch), self._summarise)

    def add_samples(self) -> None:
        self._begin("Importing", None, partial(importing.add_samples, self._engine), self._summarise)

    def export(self, ids: Ids) -> None:
        self._export(ids, "messages.csv", _MESSAGE_FORMATS)

    def export_senders(self) -> None:
        self._export(self._session.snapshot.table.ids, "block list.txt", {"Text (*.txt)": exporting.BLOCK_LIST_SUFFIX})

    def remove_source(self, source_id: int, name: str) -> None:
        def remove() -> str:
            return f"Removed {counted(housekeeping.remove_source(self._engine, source_id), 'message')}."

        detail = "Its messages, their labels and all that they taught will go. The file itself is not touched."
        boxes.confirm(self._window, f"Remove “{name}”?", detail, "Remove", partial(self._destroy, remove))

    def erase_everything(self) -> None:
        def erase() -> str:
            housekeeping.erase_everything(self._engine)
            return "Erased everything."

        detail = "Every message, label and rule in Triage will go, for good. Your own files are not touched."
        boxes.confirm(self._window, "Erase everything?", detail, "Erase", partial(self._destroy, erase))

    def back_up(self) -> None:
        def copy(path: Path) -> str:
            housekeeping.back_up(self._engine, path)
            return f"Backed up to {path.name}."

        if path := self._save_as("Back up", "triage backup.db", {"Triage database (*.db)": ".db"}):
            self._begin("Backing up", None, partial(copy, path), self._say)

    def _export(self, ids: Ids, name: str, formats: dict[str, str]) -> None:
        def write(path: Path) -> str:
            return exporting.export(
                self._engine, self._engine.retrain(), ids, path, partial(self._progress, "Exporting")
            )

        if path := self._save_as("Export", name, formats):
            self._begin("Exporting", 0, partial(write, path), self._say)

    def _save_as(self, title: str, name: str, formats: dict[str, str]) -> Path | None:
        dialog = QFileDialog(self._window, title, str(Path.home() / name), ";;".join(formats))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the ending itself, so that it asks before it replaces a file of that name.
        dialog.setDefaultSuffix(Path(name).suffix)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(formats[chosen]))
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return path

    def _destroy(self, work: Callable[[], str]) -> None:
        self._session.clear_history()
        self._begin("Removing", None, work, self._say)

    def _begin(self, text: str, share: float | None, work: Callable[[], object], done: Callable[..., None]) -> None:
        def finish(result: object) -> None:
            self._end()
            done(result)

        if not self._worker.is_busy:
            self._cancelled.clear()
            self._status.show_progress(text, share)
        self._worker.run(work, finish)

    def _progress(self, text: str, share: float) -> bool:
        self._worker.post(partial(self._status.show_progress, text, share))
        return not self._cancelled.is_set()

    def _end(self) -> None:
        self._cancelled.clear()
        if not self._worker.is_busy:
            self._session.is_importing = False
            self._status.end_progress()
        self._session.refresh()

    def _say(self, text: str) -> None:
        self._status.show_notice(Notice(text))

    def _summarise(self, summary: Summary) -> None:
        self._status.show_notice(Notice(str(summary), offers_review=summary.added > 0))
        if summary.problems:
            more = len(summary.problems) - _MOST_PROBLEMS
            lines = [str(summary), *summary.problems[:_MOST_PROBLEMS], *([f"And {more:,} more."] * (more > 0))]
            boxes.tell(self._window, "Some of it could not be imported", "\n\n".join(lines))
