"""The window: it puts its parts together, and connects each command to the part that carries it out."""

from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter, QStackedWidget

from triage.actions.browsing import Ids, View
from triage.engine.core import Engine, default_path
from triage.ui import destinations, theme
from triage.ui.accounts.commands import AccountCommands
from triage.ui.destinations import Destination
from triage.ui.dialogs import boxes
from triage.ui.dialogs.check_dialog import CheckDialog
from triage.ui.dialogs.rules_dialog import RulesDialog
from triage.ui.jobs import Jobs
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.session import Session
from triage.ui.status_line import StatusLine
from triage.ui.window import help
from triage.ui.window.account_wiring import AccountWiring
from triage.ui.window.arrivals import Arrivals
from triage.ui.window.category_wiring import Categories
from triage.ui.window.databases import Databases
from triage.ui.window.exports import Exports
from triage.ui.window.message_commands import MessageCommands
from triage.ui.window.pages import Pages
from triage.ui.window.sidebar import Sidebar
from triage.ui.window.transfers import Transfers
from triage.ui.window.welcome import Welcome


class MainWindow(QMainWindow):
    open_windows: ClassVar[list["MainWindow"]] = []

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.open_windows.append(self)
        self.setWindowTitle("Triage" if engine.path == default_path() else f"{engine.path.name} – Triage")
        self.setAcceptDrops(True)
        self.session = session = Session(engine, self)
        self.commands = actions = Actions(self)
        self.status, self.sidebar, self.welcome = StatusLine(session), Sidebar(session, actions), Welcome(actions)
        jobs = Jobs(session, self.status)
        # Made from the outside in, since Qt styles all that a widget holds again whenever it gets a new parent.
        self._whole = QStackedWidget(self)
        self._panes = QSplitter(self._whole, handleWidth=1)
        self.pages = pages = Pages(self._panes, session, actions, jobs)
        self.browse, self.review, self.insights = pages.browse, pages.review, pages.insights
        self.transfers, self._exports = Transfers(self, session, jobs), Exports(self, session, jobs)
        self._databases = Databases(self, session, jobs, MainWindow)
        self._arrivals = Arrivals(session, pages.banners, self.transfers, self.go_to)
        self.accounts = AccountCommands(self, session, self.status)
        self._account_wiring = AccountWiring(self.accounts, actions, pages, self.sidebar)
        self._message_commands = MessageCommands(session, actions, lambda: pages.current)
        self.categories = Categories(self, session, actions, pages, self.sidebar, jobs)
        self._check_dialog: CheckDialog | None = None
        self._lay_out()
        self._connect()
        self.sidebar.choose(destinations.ALL)
        self._follow_changes()
        (self.pages if self._whole.currentIndex() else self.welcome).setFocus()

    def _lay_out(self) -> None:
        self._panes.setObjectName("sidebar and page")
        self._panes.insertWidget(0, self.sidebar)
        self._panes.setCollapsible(1, False)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([225, 1000])
        self._whole.addWidget(self.welcome)
        self._whole.addWidget(self._panes)
        self.setCentralWidget(self._whole)
        self.setStatusBar(self.status)
        self.resize(self.screen().availableSize().boundedTo(QSize(1240, 780)))
        saved = theme.settings()
        if isinstance(geometry := saved.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for splitter in (self._panes, self.browse.splitter):
            if isinstance(state := saved.value(splitter.objectName()), QByteArray):
                splitter.restoreState(state)

    def _connect(self) -> None:
        actions, session, transfers, browse = self.commands, self.session, self.transfers, self.browse
        for action, command in {
            actions.import_files: transfers.choose_files,
            actions.import_folder: transfers.choose_folder,
            actions.samples: transfers.add_samples,
            actions.refresh: transfers.refresh,
            actions.check_message: self._check_message,
            actions.export_view: lambda: self._exports.export_view(browse.title, browse.query, browse.list.rows.ids),
            actions.export_selection: self._export_selection,
            actions.export_senders: self._exports.export_block_list,
            actions.remove_source: self._remove_source,
            actions.back_up: self._databases.back_up,
            actions.restore: self._databases.restore,
            actions.open_database: self._databases.open_another,
            actions.erase: transfers.erase_everything,
            actions.quit: self.close,
            actions.undo: session.undo,
            actions.redo: session.redo,
            actions.find: self._find,
            actions.leave_list: self.sidebar.go_back,
            actions.rules: lambda: RulesDialog(self, session).open(),
            actions.guide: partial(help.show_guide, self),
            actions.shortcuts: partial(help.show_shortcuts, self, actions),
            actions.about: partial(help.show_about, self, str(session.engine.path)),
            **{action: partial(self.go_to, destination) for destination, action in actions.destinations.items()},
        }.items():
            action.triggered.connect(lambda checked=False, command=command: command())
        for chooser in (
            browse.reader,
            self.review.reader,
            self.categories.review.reader,
            self.pages.senders,
            self.insights,
            self.status,
        ):
            chooser.messages_chosen.connect(self.show_messages)
        self.pages.changed.connect(self._message_commands.enable)
        self.status.review_chosen.connect(partial(self.go_to, destinations.REVIEW))
        self.sidebar.chosen.connect(self._show_destination)
        session.changed.connect(self._follow_changes)
        self.accounts.changed.connect(self._follow_changes)
        session.failed.connect(self._show_error, Qt.ConnectionType.QueuedConnection)

    def go_to(self, destination: Destination) -> None:
        self.sidebar.choose(destination)
        self.pages.setFocus()

    def show_messages(self, ids: Ids, title: str) -> None:
        self.go_to(destinations.chosen_messages(title, np.asarray(ids, np.int64)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.transfers.offer_import([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self in self.open_windows:
            saved = theme.settings()
            saved.setValue("geometry", self.saveGeometry())
            for splitter in (self._panes, self.browse.splitter):
                saved.setValue(splitter.objectName(), splitter.saveState())
            self.hide()
            self.accounts.close()
            self._arrivals.end_visit()
            self.session.close()
            self.open_windows.remove(self)

    def _show_destination(self, destination: Destination) -> None:
        sidebar_has_keyboard = self.sidebar.list.hasFocus()
        self._arrivals.note_navigation()
        self.pages.show_destination(destination)
        self.commands.remove_source.setEnabled(destination.source_id is not None)
        self.commands.leave_list.setEnabled(self.sidebar.current is None)
        if not sidebar_has_keyboard:
            self.pages.setFocus()

    def _follow_changes(self) -> None:
        actions, has_messages = self.commands, self.session.counts[View.ALL] > 0
        for action in (actions.export_senders, actions.find, *actions.destinations.values()):
            action.setEnabled(has_messages)
        if self._whole.currentIndex() != (has_begun := has_messages or bool(self.accounts.accounts)):
            self._whole.setCurrentIndex(has_begun)
            self.go_to(destinations.ALL) if has_begun else self.welcome.setFocus()

    def _find(self) -> None:
        if self.pages.current not in (self.browse, self.pages.senders):
            self.go_to(destinations.ALL)
        search = self.browse.search if self.pages.current is self.browse else self.pages.senders.search
        search.setFocus()
        search.selectAll()

    def _check_message(self) -> None:
        if self._check_dialog is None:
            self._check_dialog = CheckDialog(self, self.session)
            self._check_dialog.reader.messages_chosen.connect(self.show_messages)
        self._check_dialog.open()

    def _export_selection(self) -> None:
        if isinstance(page := self.pages.current, MessagePage):
            self._exports.export("the selection", page.targets())

    def _remove_source(self) -> None:
        if (destination := self.sidebar.current) and destination.source_id is not None:
            is_account = self._account_wiring.is_account(destination)
            self.transfers.remove_source(destination.source_id, destination.name, is_account=is_account)

    def _show_error(self, text: str) -> None:
        if not any(box.isVisible() and box.informativeText() == text for box in self.findChildren(QMessageBox)):
            boxes.tell(self, "That did not work", text)
