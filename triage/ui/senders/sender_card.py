"""One sender in detail, or a selection of them, with the commands that act on it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from triage.actions.senders import SenderDetails
from triage.message import Verdict
from triage.ui import phrases
from triage.ui.menus import Actions
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import STRETCH, ActionButton, Button, Line, Text, column, row, scrolling
from triage.ui.widgets.unsubscribe import Unsubscribe


class SenderCard(QWidget):
    show_all = Signal()
    message_chosen = Signal(object)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.name, self.address, self.counts = Line(role="heading"), Line(role="quiet"), Text()
        self.rule, self.unsubscribe = Text(role="note"), Unsubscribe()
        buttons = [
            ActionButton(actions.spam, "All spam", "spam"),
            ActionButton(actions.ham, "All ham", "ham"),
            ActionButton(actions.always_spam, "Always spam"),
            ActionButton(actions.always_ham, "Always ham"),
        ]
        self._pairs = row(*buttons[:2]), row(*buttons[2:])
        self.recent = BarList("Latest messages")
        self.recent.chosen.connect(self.message_chosen)
        self.open = Button("Show all", self.show_all.emit, "link")
        self.open.setToolTip("Enter")
        heading = row(Line("Latest", "strong"), STRETCH, self.open)
        about = column(self.name, self.address, self.counts, spacing=2)
        parts = about, column(*self._pairs), self.rule, self.unsubscribe, column(heading, self.recent, spacing=2)
        area = scrolling(column(*parts, STRETCH, spacing=14, margins=(20, 10, 16, 10)), "Sender")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(area))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.width() < 17 * self.fontMetrics().height()
        for pair in self._pairs:
            pair.setDirection(QBoxLayout.Direction.TopToBottom if is_narrow else QBoxLayout.Direction.LeftToRight)

    def show_details(self, details: SenderDetails) -> None:
        self.unsubscribe.show_address(details.unsubscribe_address)
        bars = []
        for listing, status in details.recent:
            figure = " · ".join(filter(None, (phrases.short_date(listing.date), status.sorted_as)))
            bars.append(Bar(phrases.gist(listing), figure, value=listing.id, is_minor=status.sorted_as is Verdict.SPAM))
        self.recent.show_bars(bars)
