"""The window: it lays out the pages, and routes commands to them."""

from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter, QStackedWidget

from triage.actions.browsing import Ids, View
from triage.engine.core import Engine, default_path
from triage.errors import TriageError
from triage.ui import theme
from triage.ui.browse.page import BrowsePage
from triage.ui.dialogs import boxes
from triage.ui.dialogs.check_dialog import CheckDialog
from triage.ui.dialogs.rules_dialog import RulesDialog
from triage.ui.insights.page import InsightsPage
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.review.page import ReviewPage
from triage.ui.session import Session
from triage.ui.window import help, sidebar
from triage.ui.window.message_commands import MessageCommands
from triage.ui.window.sidebar import Destination, Sidebar
from triage.ui.window.status_line import StatusLine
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
        self.browse, self.review = BrowsePage(session, actions), ReviewPage(session, actions)
        self.insights = InsightsPage(session)
        self.transfers = Transfers(self, session, self.status)
        self.pages = QStackedWidget()
        self._message_commands = MessageCommands(session, actions, self.pages.currentWidget)
        self._check_dialog: CheckDialog | None = None
        self._lay_out()
        self._connect()
        self.sidebar.choose(sidebar.ALL)
        self._follow_changes()

    def _lay_out(self) -> None:
        for page in (self.browse, self.review, self.insights):
            self.pages.addWidget(page)
        self.pages.setMinimumWidth(560)  # or a hidden page, not yet fitted to the room, would widen the window
        self._panes = QSplitter(handleWidth=1)
        self._panes.setObjectName("sidebar and page")
        self._panes.addWidget(self.sidebar)
        self._panes.addWidget(self.pages)
        self._panes.setCollapsible(1, False)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([200, 1000])
        self._whole = QStackedWidget()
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
        actions, session, transfers = self.commands, self.session, self.transfers
        for action, command in {
            actions.import_files: transfers.choose_files,
            actions.import_folder: transfers.choose_folder,
            actions.samples: transfers.add_samples,
            actions.check_message: self._check_message,
            actions.export_view: lambda: transfers.export(self.browse.list.rows.ids),
            actions.export_selection: self._export_selection,
            actions.export_senders: transfers.export_senders,
            actions.remove_source: self._remove_source,
            actions.back_up: transfers.back_up,
            actions.open_database: self._open_database,
            actions.erase: transfers.erase_everything,
            actions.quit: self.close,
            actions.undo: session.undo,
            actions.redo: session.redo,
            actions.select_all: self.browse.list.selectAll,
            actions.find: self._find,
            actions.rules: lambda: RulesDialog(self, session).open(),
            actions.shortcuts: partial(help.show_shortcuts, self, actions),
            actions.about: partial(help.show_about, self, str(session.engine.path)),
            **{
                actions.destinations[destination.name]: partial(self.go_to, destination)
                for destination in sidebar.DESTINATIONS
            },
        }.items():
            action.triggered.connect(lambda checked=False, command=command: command())
        for page in (self.browse, self.review):
            page.targets_changed.connect(self._message_commands.enable)
        for chooser in (self.browse.reader, self.review.reader, self.insights, self.status):
            chooser.messages_chosen.connect(self.show_messages)
        self.pages.currentChanged.connect(self._message_commands.enable)
        self.status.review_chosen.connect(actions.destinations["Review"].trigger)
        self.sidebar.chosen.connect(self._show_destination)
        session.changed.connect(self._follow_changes)
        session.failed.connect(self._show_error, Qt.ConnectionType.QueuedConnection)

    def go_to(self, destination: Destination) -> None:
        self.sidebar.choose(destination)
        self.pages.setFocus()

    def show_messages(self, ids: Ids, title: str) -> None:
        self.sidebar.choose(None)
        self.commands.remove_source.setEnabled(False)
        self.browse.show_view(title, View.ALL, among=np.asarray(ids, np.int64))
        self.pages.setCurrentWidget(self.browse)
        self.browse.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # never a move, after which the source would delete it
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
            self.session.close()
            self.open_windows.remove(self)

    def _show_destination(self, destination: Destination) -> None:
        keep_keyboard = self.sidebar.list.hasFocus()
        if destination.view:
            self.browse.show_view(destination.name, destination.view, destination.source_id)
        self.pages.setCurrentWidget(
            self.browse if destination.view else self.review if destination is sidebar.REVIEW else self.insights
        )
        self.pages.setFocusProxy(self.pages.currentWidget() or self.browse)
        self.commands.remove_source.setEnabled(destination.source_id is not None)
        self._message_commands.enable()
        if not keep_keyboard:
            self.pages.setFocus()

    def _follow_changes(self) -> None:
        actions, has_messages = self.commands, self.session.counts[View.ALL] > 0
        for action in (actions.export_senders, actions.find, *actions.destinations.values()):
            action.setEnabled(has_messages)
        if self._whole.currentIndex() != has_messages:
            self._whole.setCurrentIndex(has_messages)
            self.go_to(sidebar.ALL) if has_messages else self.welcome.setFocus()

    def _find(self) -> None:
        if self.pages.currentWidget() is not self.browse:
            self.go_to(sidebar.ALL)
        self.browse.search.setFocus()
        self.browse.search.selectAll()

    def _check_message(self) -> None:
        if self._check_dialog is None:
            self._check_dialog = CheckDialog(self, self.session)
            self._check_dialog.reader.messages_chosen.connect(self.show_messages)
        self._check_dialog.open()

    def _export_selection(self) -> None:
        if isinstance(page := self.pages.currentWidget(), MessagePage):
            self.transfers.export(page.targets())

    def _remove_source(self) -> None:
        if (destination := self.sidebar.current) and destination.source_id is not None:
            self.transfers.remove_source(destination.source_id, destination.name)

    def _open_database(self) -> None:
        try:
            if path := boxes.choose_database(self):
                MainWindow(Engine(path)).show()
                self.close()
                self.deleteLater()
        except TriageError as error:
            self._show_error(str(error))

    def _show_error(self, text: str) -> None:
        if not any(box.isVisible() and box.informativeText() == text for box in self.findChildren(QMessageBox)):
            boxes.tell(self, "That did not work", text)
