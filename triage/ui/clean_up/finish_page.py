"""The last step of Clean up: tidy the accounts, and write the files' messages apart."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent

from triage.actions import cleaning_up
from triage.actions.browsing import Ids
from triage.actions.cleaning_up import Written
from triage.actions.wording import counted, listed
from triage.message import Kind
from triage.ui import phrases
from triage.ui.dialogs import file_dialogs
from triage.ui.jobs import Jobs
from triage.ui.menus import Actions
from triage.ui.session import Notice, Session
from triage.ui.widgets.basic import STRETCH, Button, Page, Text, card, column, row, scrolling
from triage.ui.widgets.guide import Guide


class FinishPage(Page):
    def __init__(self, session: Session, actions: Actions, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._jobs, self._worker = session, jobs, session.worker()
        self._written: Written | None = None
        self.to_move, self.tidy = Text(), Button("Tidy the inbox…", actions.tidy.trigger, "primary")
        self.accounts = card("Your inbox", self.to_move, row(self.tidy, STRETCH))
        self.accounts.hide()

        self.kept, self.junk = Text(role="title", wrap=False), Text(role="title", wrap=False)
        self.kept_caption, self.result = Text(role="quiet", wrap=False), Text(role="note")
        self.result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        figures = row(
            column(self.kept, self.kept_caption, spacing=0),
            column(self.junk, Text("junk", "quiet", wrap=False), spacing=0),
            STRETCH,
            spacing=40,
        )
        self.write = Button("Write kept and junk…", self._write, "primary")
        self.open_folder = Button("Open the folder", self._open_folder)
        how = Text("Triage writes the two apart, in a new folder. Your own files stay as they are.")
        self.files = card("Your files", figures, how, row(self.write, self.open_folder, STRETCH), self.result)
        self.guide = Guide("load-guide.md", "How to load them")
        self._loading = card("Then load them", self.guide)
        cards = column(self.accounts, self.files, self._loading, STRETCH, spacing=14, margins=(20, 16, 20, 16))
        area = scrolling(cards, "Finish")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(area))
        self.first_focus = self.write
        session.changed.connect(self._count)
        session.sources_changed.connect(self._count)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.result.say(None)
            self.open_folder.hide()
            if not self._session.snapshot.table.of_kind(Kind.EMAIL).any():
                self.guide.choose("Phones")
            self._count()

    def show_accounts(self, count: int, to_move: int) -> None:
        self.accounts.setHidden(not count)
        self.first_focus = self.tidy if count else self.write
        plan = f"{counted(to_move, 'mail')} to move. You see the plan first, and can undo it. Unsure mail stays."
        self.to_move.setText(plan if to_move else "Nothing to move: no spam is left in the inbox.")

    def _count(self) -> None:
        if self.isVisible():
            for part in (self.files, self._loading):
                part.setHidden(not cleaning_up.file_sources(self._session.sources))
            self._worker.run_latest(partial(cleaning_up.from_files, self._session.engine), self._show_counts)

    def _show_counts(self, ids: Ids) -> None:
        snapshot = self._session.snapshot
        ham, unsure, spam = np.bincount(snapshot.sorted_as[snapshot.table.rows(ids)] + 1, minlength=3)
        self.kept.setText(f"{ham + unsure:,}")
        self.kept_caption.setText(f"kept, with {unsure:,} unsure" if unsure else "kept")
        self.junk.setText(f"{spam:,}")

    def _write(self) -> None:
        if parent := file_dialogs.open_folder(self, "Choose where the new folder goes", file_dialogs.EXPORTS):
            engine, report = self._session.engine, partial(self._jobs.report, "Writing")
            work = lambda: cleaning_up.write_apart(engine, engine.retrain(), parent, report)  # noqa: E731
            self._jobs.run("Writing", 0, work, self._show_written)

    def _show_written(self, written: Written) -> None:
        self._written = written
        files = listed([f"{name} ({contents})" for name, contents in written.files.items()])
        self.result.say(phrases.visible(f"Done. {written.folder} holds {files}."))
        self.open_folder.show()
        self._session.notice.emit(Notice(f"Wrote {counted(len(written.files), 'file')} to {written.folder.name}."))

    def _open_folder(self) -> None:
        if self._written:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._written.folder))
