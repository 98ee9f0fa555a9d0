"""Senders, domains and mailing lists. A command here acts on every message of the selected groups."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar

from triage.actions import browsing, senders
from triage.actions.browsing import Ids
from triage.actions.senders import Grouping, SenderDetails, SenderDirectory, SenderOrder, SenderTable
from triage.actions.wording import counted
from triage.message import Kind, Label
from triage.ui import phrases
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.senders.sender_card import SenderCard
from triage.ui.senders.sender_list import SenderModel, SenderPainter, name_of
from triage.ui.session import Session
from triage.ui.widgets.basic import Count, MenuButton, Placeholder, choice_menu, column, filling, panel, row
from triage.ui.widgets.id_list import IdList
from triage.ui.widgets.search_field import SearchField

_GROUPINGS = {
    Grouping.SENDER: ("Senders", "sender"),
    Grouping.DOMAIN: ("Domains", "domain"),
    Grouping.LIST: ("Lists", "list"),
}
_ORDERS = {
    "Most messages first": SenderOrder.SIZE,
    "Most spam first": SenderOrder.SPAM,
    "Most unsure first": SenderOrder.UNSURE,
    "Latest first": SenderOrder.LATEST,
    "By address": SenderOrder.NAME,
}


class SendersPage(MessagePage):
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._directory = session, SenderDirectory(session.engine)
        self._worker, self._details_worker = session.worker(), session.worker()
        self._order = SenderOrder.SIZE
        self._listed: tuple[Grouping, SenderOrder, str] | None = None
        self._detailed: int | None = None
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Group by")
        for title, _ in _GROUPINGS.values():
            self.tabs.addTab(title)
        self.search, self.count = SearchField("Find an address"), Count()
        self.orders = choice_menu(self, _ORDERS, next(iter(_ORDERS)), self._sort)
        self.rows = SenderModel(session, self)
        self.list = IdList(self.rows, SenderPainter(self.rows), "Senders")
        self.empty, self.card = Placeholder(), SenderCard(actions)
        self.list.viewport().setLayout(row(self.empty))

        finding = row(self.search, MenuButton("Sort", "sort", self.orders), spacing=4, margins=(7, 0, 0, 0))
        top = column(filling(row(self.tabs, self.count), self.count), finding, margins=(7, 4, 10, 6))
        self._right = QStackedWidget()
        self._right.addWidget(Placeholder())
        self._right.addWidget(self.card)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(panel(column(top, self.list, spacing=0)))
        splitter.addWidget(self._right)
        splitter.setSizes([1000, 1000])  # only their ratio counts
        self.setLayout(row(splitter))
        self.first_focus = self.list

        for signal in (self.tabs.currentChanged, self.search.textChanged, session.changed):
            signal.connect(self._refresh)
        self.search.left.connect(self.setFocus)
        self.list.selection_changed.connect(self._show_selection)
        for opening in (self.list.opened, self.card.show_all):
            opening.connect(lambda: self.messages_chosen.emit(self.targets(), f"From {self.card.name.text()}"))
        self.card.message_chosen.connect(lambda one: self.messages_chosen.emit([one], f"From {self.card.name.text()}"))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.rows.senders = None  # it would keep an outdated model in memory

    def targets(self) -> Ids:
        return self.rows.senders.message_ids(self.list.selected_ids()) if self.rows.senders else np.zeros(0, np.int64)

    def senders(self) -> list[str]:
        return self.rows.senders.patterns(self.list.selected_ids()) if self.rows.senders else []

    def move_on(self, given: Label | None) -> None:
        self.list.go_to_next()

    def go_back(self) -> None:
        self.list.go_to(self.list.currentIndex().row() - 1)

    def can_go_back(self) -> bool:
        return self.list.currentIndex().row() > 0

    def select_all(self) -> None:
        self.list.selectAll()

    def _sort(self, name: str) -> None:
        self._order = _ORDERS[name]
        self._refresh()

    def _refresh(self) -> None:
        snapshot, grouping = self._session.snapshot, list(_GROUPINGS)[self.tabs.currentIndex()]
        order, wanted = self._order, self.search.text()

        def select() -> tuple[SenderTable, Ids]:
            table = self._directory.table(snapshot, grouping)
            return table, table.listed(order, wanted)

        if self.isVisible():
            for index in (1, 2):
                self.tabs.setTabVisible(index, bool(snapshot.table.of_kind(Kind.EMAIL).any()))
            self._worker.run_latest(select, lambda found: self._show((grouping, order, wanted), *found))
        elif snapshot.is_fresh and not self._session.is_importing:  # so that the page opens at once
            self._worker.run_latest(partial(self._directory.group_ahead, snapshot.table), lambda _: None)

    def _show(self, listed: tuple[Grouping, SenderOrder, str], table: SenderTable, ids: Ids) -> None:
        is_same, self._listed, self.rows.senders = listed == self._listed, listed, table
        if not is_same:
            self._detailed = None
        self.list.update_ids(ids) if is_same else self.list.show_ids(ids)
        self.list.viewport().update()
        noun = _GROUPINGS[listed[0]][1]
        self.count.setText(counted(len(ids), noun))
        self.empty.setHidden(len(ids) > 0)
        self.empty.say("Nothing found" if listed[2] else f"No {noun}s", "" if listed[2] else "No message names one.")
        self._show_selection()

    def _show_selection(self) -> None:
        rows, table, card = self.list.selected_rows(), self.rows.senders, self.card
        self._right.setCurrentIndex(len(rows) > 0)
        group_id = int(self.rows.ids[rows[0]]) if len(rows) == 1 else None
        if group_id != self._detailed:
            self._detailed = group_id
            card.show_details(SenderDetails([], None))
        if table and group_id and (entry := self.rows.entry(int(rows[0]))):
            sender = entry[0]
            card.name.setText(name := name_of(*entry))
            card.address.say(phrases.visible(sender.address) if name.casefold() != sender.address else None)
            card.rule.say(sender.rule and f"Your rule: always {sender.rule}. Edit, Sender rules removes it.")
            work = partial(senders.details, self._session.engine, table, group_id)
            self._details_worker.run_latest(work, partial(self._show_details, group_id))
        else:
            card.name.setText(counted(len(rows), _GROUPINGS[self._listed[0]][1]) if self._listed else "")
            card.address.say(None)
            card.rule.say(None)
        ids = self.targets()
        card.counts.setText(f"{counted(len(ids), 'message')}: {browsing.breakdown(self._session.snapshot, ids)}")
        self.targets_changed.emit()

    def _show_details(self, group_id: int, details: SenderDetails) -> None:
        if group_id == self._detailed:
            self.card.show_details(details)
