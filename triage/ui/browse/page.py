"""A view of the messages: the list with its search and order, and the reader beside it."""

import re
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from triage.actions import visits
from triage.actions.browsing import Browser, Ids, Order, Query, View
from triage.actions.wording import counted
from triage.message import Label
from triage.ui import destinations, theme
from triage.ui.browse.message_model import MessageModel
from triage.ui.browse.message_painter import MessagePainter
from triage.ui.browse.search_box import SearchBox
from triage.ui.destinations import Destination
from triage.ui.menus import Actions
from triage.ui.message_page import ReaderPage
from triage.ui.reader.reader import Reader
from triage.ui.session import Session
from triage.ui.widgets.basic import (
    STRETCH,
    ActionButton,
    Button,
    Count,
    Line,
    MenuButton,
    Placeholder,
    Text,
    choice_menu,
    column,
    filling,
    panel,
    popup_menu,
    row,
)
from triage.ui.widgets.id_list import IdList

_TYPING_MILLISECONDS = 250
_ORDERS = {
    "Newest first": (Order.DATE, True),
    "Oldest first": (Order.DATE, False),
    "Most like spam first": (Order.SCORE, True),
    "Most like ham first": (Order.SCORE, False),
    "By sender": (Order.SENDER, False),
    "By subject": (Order.SUBJECT, False),
    "As imported": (Order.IMPORTED, False),
}


class BrowsePage(ReaderPage):
    list: IdList
    count: Count

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._browser, self._worker, self._sorting = Browser(session.engine), session.worker(), session.worker()
        self._destination, self._is_new_query = destinations.ALL, True
        self._unpinned: Ids = np.zeros(0, np.int64)  # selected, but free to leave the view
        self._opened_during_import = False
        self._slow = QTimer(self, singleShot=True, interval=300)
        self._slow.timeout.connect(lambda: self.count.setText("Searching…"))
        self.query = Query()

        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.splitter.setObjectName("list and reader")
        self.splitter.addWidget(self._list_pane())
        self.splitter.addWidget(self._reader_pane())
        self.splitter.setSizes([1900, 3100])  # only their ratio counts
        self.setLayout(row(self.splitter))
        self.first_focus = self.list
        session.changed.connect(self.refresh)

    def _list_pane(self) -> QWidget:
        self.search = SearchBox()
        self._ask_soon = self._session.timer(_TYPING_MILLISECONDS, self._ask)
        self.search.textChanged.connect(self._follow_typing)
        self.search.left.connect(self.setFocus)

        self.orders = choice_menu(self, _ORDERS, self._order_name(), self._sort)
        self._sort_button = MenuButton("Sort", "sort", self.orders)

        self.heading, self.count, self.empty = Line(role="heading"), Count(), Placeholder()
        self.back = Button("", self._actions.leave_list.trigger, "link", "back")
        self.back.setAccessibleName(self._actions.leave_list.text())
        self.back.hide()
        self._actions.leave_list.enabledChanged.connect(self.back.setVisible)
        self.summary = Text(role="quiet")
        self.rows = MessageModel(self._session, self)
        self.list = IdList(self.rows, MessagePainter(self.rows), "Messages")
        self.list.selection_changed.connect(self._show_selection)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_commands)
        self.list.viewport().setLayout(row(self.empty))
        top = column(
            filling(row(self.back, self.heading, self.count, spacing=6), self.count),
            self.summary,
            row(self.search, self._sort_button, spacing=4),
        )
        top.setContentsMargins(14, 10, 10, 6)
        return panel(column(top, self.list, spacing=0))

    def _reader_pane(self) -> QWidget:
        actions = self._actions
        self._label_buttons = [ActionButton(actions.spam, "Spam", "spam"), ActionButton(actions.ham, "Ham", "ham")]
        self._check_buttons = [ActionButton(actions.keep, "Keep"), ActionButton(actions.flip, "Flip", icon="flip")]
        more = MenuButton("More commands", "more", actions.message_menu)
        self.reader = Reader(self._session, "reader", *self._label_buttons, *self._check_buttons, more)
        self.reader.shown.connect(self._show_reader)
        self.several = Text(role="heading", centred=True)
        self._for_several = panel(
            row(STRETCH, ActionButton(actions.spam, "Spam", "spam"), ActionButton(actions.ham, "Ham", "ham"), STRETCH)
        )
        self._right = QStackedWidget()
        self._right.addWidget(panel(column(STRETCH, self.several, self._for_several, STRETCH, spacing=14)))
        self._right.addWidget(self.reader)
        return self._right

    @property
    def title(self) -> str:
        return self._destination.name

    def show_view(self, destination: Destination) -> None:
        self._destination, view = destination, destination.view or View.ALL
        self.list.selectionModel().clear()  # so that a quick key cannot land on a message of the view just left
        self.search.clear()
        for button in self._label_buttons:
            button.setHidden(view is View.SUSPECTS)
        for button in self._check_buttons:
            button.setHidden(view is not View.SUSPECTS)
        self._sort_button.setHidden(view is View.SUSPECTS or destination.is_ranked)
        self.reader.checks_labels = destination.doubts_labels
        self.reader.why.prefer_category(destination.category_id is not None)
        self._ask()

    def targets(self) -> Ids:
        return self.list.selected_ids()

    def move_on(self, given: Label | None) -> None:
        if not self.list.go_to_next() and given:  # nothing follows, so let it leave the view
            self._unpinned = self.targets()

    def filed(self) -> None:
        if not self.list.go_to_next():
            self._unpinned = self.targets()

    def select_all(self) -> None:
        self.list.selectAll()

    def go_back(self) -> None:
        self.list.go_to(self.list.currentIndex().row() - 1)

    def can_go_back(self) -> bool:
        return self.list.currentIndex().row() > 0

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _order_name(self) -> str:
        return name if (name := str(theme.settings().value("order"))) in _ORDERS else next(iter(_ORDERS))

    def _follow_typing(self, search: str) -> None:
        """Wait a moment for a word's second letter: one letter begins so many words that it is slow to look up."""
        self._ask_soon.start() if re.search(r"\b\w$", search, re.ASCII) else self._ask()

    def _ask(self) -> None:
        self._ask_soon.stop()
        destination = self._destination
        order, descending = (Order.GIVEN, False) if destination.is_ranked else _ORDERS[self._order_name()]
        view, search = destination.view or View.ALL, self.search.text()
        self.query = Query(view, destination.source_id, None, search, order, descending, None, destination.category_id)
        self._is_new_query = True
        self.refresh()
        self._slow.start()

    def refresh(self) -> None:
        if not (self.isVisible() or self._is_new_query):
            return
        members = self._destination.members
        # What is being read stays listed until the user moves on, even if its verdict has changed.
        pinned = None if self._is_new_query else np.setdiff1d(self.targets(), self._unpinned, assume_unique=True)
        query = self.query._replace(pinned=pinned, among=members() if members else None)
        work = partial(self._browser.select, self._session.snapshot, query)
        self._worker.run_latest(work, partial(self._show_ids, self.query, pinned))
        self.list.viewport().update()
        if self._session.snapshot.is_fresh and not self._session.is_importing:
            self._sorting.run_latest(partial(self._browser.sort_ahead, self._session.snapshot), lambda _: None)

    def _show_ids(self, query: Query, pinned: Ids | None, ids: Ids) -> None:
        if query is not self.query:
            return
        if not (self._is_new_query or query.view is View.SUSPECTS or np.array_equal(ids, self.list.rows.ids)):
            reading = np.setdiff1d(self.targets(), self._unpinned, assume_unique=True)
            if not np.isin(reading, pinned if pinned is not None else []).all():  # the selection has moved since
                self.refresh()
                return
        self._slow.stop()
        is_new, self._is_new_query = self._is_new_query, False
        is_new = is_new or not len(self.rows.ids)
        self.list.show_ids(ids) if is_new or self._follows_top() else self.list.update_ids(ids)
        if is_new or (self._session.snapshot.is_fresh and not self._session.is_importing):
            self._opened_during_import = self._session.is_importing
        self.heading.setText(self.title)
        self.count.setText(counted(len(ids), "message"))
        self.summary.say(visits.summary(self._session.snapshot) if query.view is View.NEW else self._destination.note)
        self.empty.setHidden(len(ids) > 0)
        if query.search.strip():
            self.empty.say("Nothing found", f"No message in {self.title} matches this search.")
        else:
            title, detail = self._destination.when_empty
            needed = query.category_id is None and self._session.snapshot.still_needed()
            self.empty.say(title, needed or detail)

    def _follows_top(self) -> bool:
        """Until the user moves, an import that is filling the list keeps it at its top."""
        is_at_top = self.list.selected_rows().tolist() == [0] and not self.list.verticalScrollBar().value()
        return is_at_top and self._opened_during_import

    def _show_selection(self) -> None:
        rows, ids = self.list.selected_rows(), self.list.rows.ids
        if not np.array_equal(ids[rows], self._unpinned):
            self._unpinned = ids[:0]
        if len(rows) == 1:
            self.reader.open(int(ids[rows[0]]), next(map(int, ids[rows[0] + 1 :]), None))
        else:
            self.reader.open(None)
            self.several.setText(f"{len(rows):,} messages selected" if len(rows) else "")
            self._for_several.setHidden(not len(rows))
            self._right.setCurrentIndex(0)
        self.targets_changed.emit()

    def _show_reader(self) -> None:
        self._right.setCurrentWidget(self.reader)
        self.targets_changed.emit()

    def _sort(self, name: str) -> None:
        theme.settings().setValue("order", name)
        self._ask()

    def _offer_commands(self, point: QPoint) -> None:
        actions = self._actions
        commands = [*actions.message_menu.actions(), actions.category_menu.menuAction(), actions.export_selection]
        popup_menu(self, commands, self.list.viewport().mapToGlobal(point))
