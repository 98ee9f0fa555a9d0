"""Adds categories to a window: their menu, their rows in the sidebar, and their pages."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from triage.actions.browsing import View
from triage.actions.categories import exporting
from triage.ui import phrases
from triage.ui.categories.commands import KEYS, CategoryCommands
from triage.ui.categories.edit_page import EditPage
from triage.ui.categories.review_page import CategoryReviewPage
from triage.ui.destinations import Destination
from triage.ui.dialogs import file_dialogs
from triage.ui.jobs import Jobs
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.session import Session
from triage.ui.widgets import chips
from triage.ui.window.pages import Pages
from triage.ui.window.sidebar import Sidebar

REVIEW = Destination("Review", "review", "Ctrl+G")
EDIT = Destination("Add or edit", "more")
UNSORTED = Destination(
    "Unsorted",
    "unsure",
    view=View.ALL,
    category_id=0,
    when_empty=("Nothing is unsorted", "Every message but the spam has a category."),
)


class Categories(QObject):
    def __init__(
        self, window: QWidget, session: Session, actions: Actions, pages: Pages, sidebar: Sidebar, jobs: Jobs
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._pages, self._sidebar, self._jobs = window, session, pages, sidebar, jobs
        self.commands = commands = CategoryCommands(window, session, actions.category_menu, lambda: pages.current)
        self.review, self.edit = (
            CategoryReviewPage(session, actions, commands),
            EditPage(session, commands.review.trigger),
        )
        pages.add(REVIEW, self.review)
        pages.add(EDIT, self.edit)
        self.review.targets_changed.connect(pages.changed)
        pages.changed.connect(commands.enable)
        commands.filing.connect(self._move_on)
        commands.review.triggered.connect(lambda: self._go_to(REVIEW))
        commands.edit.triggered.connect(lambda: self._go_to(EDIT))
        commands.export.triggered.connect(self._export)
        sidebar.sections["Categories"] = self.destinations
        sidebar.update_rows()

    def destinations(self) -> list[Destination]:
        snapshot = self._session.snapshot.categories
        if not snapshot.by_id:
            return [EDIT]
        rows = [REVIEW]
        for key, category in enumerate(snapshot.by_id.values(), 1):
            how = f"Select a message and press {key if key <= KEYS else 'G'}. Those like it will follow."
            rows.append(
                Destination(
                    phrases.visible(category.name),
                    "category",
                    view=View.ALL,
                    category_id=category.id,
                    when_empty=("Nothing here yet", how),
                    count=snapshot.counts[category.id],
                    colour=chips.colour_of(category),
                )
            )
        return [*rows, replace(UNSORTED, count=snapshot.counts[0]), EDIT]

    def _go_to(self, destination: Destination) -> None:
        self._sidebar.choose(destination)
        self._pages.setFocus()

    def _move_on(self, page: MessagePage, category_id: int | None) -> None:
        self.review.answered(category_id) if page is self.review else page.filed()

    def _export(self) -> None:
        if folder := file_dialogs.open_folder(self._window, "Export a file for each category", file_dialogs.EXPORTS):
            engine, report = self._session.engine, partial(self._jobs.report, "Exporting")

            def export() -> str:
                snapshot = engine.retrain()
                return exporting.export_each(engine, snapshot, snapshot.table.ids, folder, report)

            self._jobs.run("Exporting", 0, export)
