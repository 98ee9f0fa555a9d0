"""The pages beside the sidebar, and which of them shows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from triage.ui import destinations
from triage.ui.browse.page import BrowsePage
from triage.ui.clean_up.finish_page import FinishPage
from triage.ui.clean_up.steps import CleanUpSteps
from triage.ui.destinations import Destination
from triage.ui.insights.page import InsightsPage
from triage.ui.jobs import Jobs
from triage.ui.menus import Actions
from triage.ui.review.page import ReviewPage
from triage.ui.senders.page import SendersPage
from triage.ui.session import Session
from triage.ui.widgets.basic import Page, column
from triage.ui.window.banners import Banners


class Pages(Page):
    changed = Signal()  # another page shows, or its selection has changed

    def __init__(self, parent: QWidget, session: Session, actions: Actions, jobs: Jobs) -> None:
        super().__init__(parent)
        self.banners, self.stack = Banners(), QStackedWidget(self)
        self.browse, self.review = BrowsePage(session, actions), ReviewPage(session, actions)
        self.senders, self.insights = SendersPage(session, actions), InsightsPage(session)
        self.clean_up, self.finish = CleanUpSteps(session, actions), FinishPage(session, actions, jobs)
        self._pages: dict[Destination, QWidget] = {}
        self.stack.addWidget(self.browse)
        self.first_focus = self.browse
        for destination, page in {
            destinations.REVIEW: self.review,
            destinations.CLEAN_UP: self.finish,
            destinations.SENDERS: self.senders,
            destinations.INSIGHTS: self.insights,
        }.items():
            self.add(destination, page)
        self.stack.setMinimumSize(560, 240)  # or a hidden page, not yet fitted to the room, would enlarge the window
        self.setLayout(column(self.banners, self.clean_up, self.stack, spacing=0))
        self.clean_up.step_chosen.connect(self._show_step)
        # A button that goes away would pass the keyboard to the search field, where S and H are only letters.
        for signal in (self.banners.dismissed, self.clean_up.accept.clicked):
            signal.connect(lambda: self.setFocus())
        for message_page in (self.browse, self.review, self.senders):
            message_page.targets_changed.connect(self.changed)

    @property
    def current(self) -> QWidget:
        return self.stack.currentWidget() or self.browse

    def add(self, destination: Destination, page: QWidget) -> None:
        self._pages[destination] = page
        self.stack.addWidget(page)

    def show_destination(self, destination: Destination) -> None:
        if destination == destinations.CLEAN_UP:
            self.clean_up.start()
        else:
            self.clean_up.stop()
            self._show(destination)

    def _show_step(self, destination: Destination) -> None:
        self._show(destination)
        if not self.clean_up.tabs.hasFocus() and self.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()

    def _show(self, destination: Destination) -> None:
        if destination.view:
            self.browse.show_view(destination)
        self.stack.setCurrentWidget(self._pages.get(destination, self.browse))
        self.first_focus = self.current
        self.changed.emit()
