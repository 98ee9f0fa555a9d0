"""A view of the messages: the list with its search and order, and the reader beside it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter, QStackedWidget, QWidget

from triage.actions.browsing import Browser, Ids, Order, Query, View
from triage.actions.wording import counted
from triage.message import Label
from triage.ui import theme
from triage.ui.browse.message_list import MessageList
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.reader.reader import Reader
from triage.ui.session import Session
from triage.ui.widgets import icons
from triage.ui.widgets.basic import STRETCH, ActionButton, Line, MenuButton, Placeholder, Text, column, panel, row

_ORDERS = {
    "Newest first": (Order.DATE, True),
    "Oldest first": (Order.DATE, False),
    "Most like spam first": (Order.SCORE, True),
    "Most like ham first": (Order.SCORE, False),
    "By sender": (Order.SENDER, False),
    "By subject": (Order.SUBJECT, False),
    "As imported": (Order.IMPORTED, False),
}
_WHEN_EMPTY = {
    View.UNSURE: ("Nothing is unsure", "Every message has a label or a verdict."),
    View.SPAM: ("No spam", "Mark a message with S, and those like it will follow."),
    View.HAM: ("No ham yet", "Mark a good message with H, and those like it will follow."),
    View.ALL: ("No messages", ""),
    View.SUSPECTS: ("No label looks wrong", "A label is listed here when all your other labels contradict it."),
}


class BrowsePage(MessagePage):
    list: MessageList
    count: Text

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._browser, self._worker, self._sorting = Browser(session.engine), session.worker(), session.worker()
        self._title, self._is_new = "", True
        self._released: Ids = np.zeros(0, np.int64)
        self._slow = QTimer(self, singleShot=True, interval=300)
        self._slow.timeout.connect(lambda: self.count.setText("Searching…"))
        order, descending = _ORDERS.get(str(theme.settings().value("order")), _ORDERS["Newest first"])
        self.query = Query(order=order, descending=descending)

        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.splitter.setObjectName("list and reader")
        self.splitter.addWidget(self._list_pane())
        self.splitter.addWidget(self._reader_pane())
        self.splitter.setSizes([1900, 3100])  # only their ratio counts
        self.setLayout(row(self.splitter))
        self.setFocusProxy(self.list)
        session.changed.connect(self._refresh)

    def _list_pane(self) -> QWidget:
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self._magnifier = self.search.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        theme.current.changed.connect(self._draw_magnifier)
        self._draw_magnifier()
        self.search.textChanged.connect(lambda text: self._ask(self.query._replace(search=text)))
        self.search.returnPressed.connect(self.setFocus)
        for key, act in (("Esc", self._leave_search), ("Down", self.setFocus)):
            QShortcut(QKeySequence(key), self.search, act, context=Qt.ShortcutContext.WidgetShortcut)

        self.orders = QMenu(self)
        group = QActionGroup(self)
        for name, order in _ORDERS.items():
            action = group.addAction(QAction(name, group, checkable=True))
            action.setChecked(order == (self.query.order, self.query.descending))
        self.orders.addActions(group.actions())
        group.triggered.connect(self._sort)
        self._sort_button = MenuButton("Sort", "sort", self.orders)

        self.heading, self.count, self.empty = Line(role="heading"), Text(role="quiet", wrap=False), Placeholder()
        self.list = MessageList(self._session)
        self.list.selection_changed.connect(self._show_selection)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_commands)
        self.list.viewport().setLayout(row(self.empty))
        top = column(row(self.heading, STRETCH, self.count), row(self.search, self._sort_button, spacing=4))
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

    def show_view(self, title: str, view: View, source_id: int | None = None, among: Ids | None = None) -> None:
        self._title = title
        self.list.selectionModel().clear()  # so that a quick key cannot land on a message of the view just left
        self.query = self.query._replace(view=view, source_id=source_id, among=among)
        if among is not None:
            self.search.clear()
        for button in self._label_buttons:
            button.setHidden(view is View.SUSPECTS)
        for button in self._check_buttons:
            button.setHidden(view is not View.SUSPECTS)
        self._sort_button.setHidden(view is View.SUSPECTS)
        self.reader.checks_labels = view is View.SUSPECTS
        self._ask(self.query)

    def targets(self) -> Ids:
        return self.list.selected_ids()

    def move_on(self, given: Label | None) -> None:
        places = self.list.selected_places()
        if len(places) and places[-1] + 1 < len(self.list.rows.ids):
            self.list.go_to(int(places[-1]) + 1)
        elif given:  # nothing follows, so let it leave the view
            self._released = self.targets()

    def go_back(self) -> None:
        self.list.go_to(self.list.currentIndex().row() - 1)

    def can_go_back(self) -> bool:
        return self.list.currentIndex().row() > 0

    def _ask(self, query: Query) -> None:
        self.query, self._is_new = query, True
        self._refresh()
        self._slow.start()

    def _refresh(self) -> None:
        # What is being read stays listed until the user moves on, even if its verdict has changed.
        pinned = None if self._is_new else np.setdiff1d(self.targets(), self._released, assume_unique=True)
        work = partial(self._browser.select, self._session.snapshot, self.query._replace(pinned=pinned))
        self._worker.run_latest(work, partial(self._show_ids, self.query, pinned))
        self.list.viewport().update()
        if self._session.snapshot.is_fresh and not self._session.is_importing:
            self._sorting.run_latest(partial(self._browser.sort_ahead, self._session.snapshot), lambda _: None)

    def _show_ids(self, query: Query, pinned: Ids | None, ids: Ids) -> None:
        if query is not self.query:
            return
        if not (self._is_new or query.view is View.SUSPECTS or np.array_equal(ids, self.list.rows.ids)):
            reading = np.setdiff1d(self.targets(), self._released, assume_unique=True)
            if not np.isin(reading, pinned if pinned is not None else []).all():  # the selection has moved since
                self._refresh()
                return
        self._slow.stop()
        is_new, self._is_new = self._is_new, False
        self.list.show_ids(ids, hold_still=not is_new)
        self.heading.setText(self._title)
        self.count.setText(counted(len(ids), "message"))
        self.empty.setHidden(len(ids) > 0)
        if query.search.strip():
            self.empty.say("Nothing found", "No message in this view holds all of those words.")
        else:
            title, detail = _WHEN_EMPTY[query.view]
            self.empty.say(title, self._session.snapshot.still_needed() or detail)

    def _show_selection(self) -> None:
        places, ids = self.list.selected_places(), self.list.rows.ids
        if not np.array_equal(ids[places], self._released):
            self._released = ids[:0]
        if len(places) == 1:
            self.reader.open(int(ids[places[0]]), next(map(int, ids[places[0] + 1 :]), None))
        else:
            self.reader.open(None)
            self.several.setText(f"{len(places):,} messages selected" if len(places) else "")
            self._for_several.setHidden(not len(places))
            self._right.setCurrentIndex(0)
        self.targets_changed.emit()

    def _show_reader(self) -> None:
        self._right.setCurrentWidget(self.reader)
        self.targets_changed.emit()

    def _sort(self, action: QAction) -> None:
        theme.settings().setValue("order", action.text())
        order, descending = _ORDERS[action.text()]
        self._ask(self.query._replace(order=order, descending=descending))

    def _leave_search(self) -> None:
        self.search.clear()
        self.setFocus()

    def _offer_commands(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        commands = [*self._actions.message_menu.actions(), self._actions.export_selection]
        menu.addActions([action for action in commands if action.isEnabled()])
        menu.popup(self.list.viewport().mapToGlobal(point))

    def _draw_magnifier(self) -> None:
        self._magnifier.setIcon(icons.icon("search", theme.current.colours.quiet))
