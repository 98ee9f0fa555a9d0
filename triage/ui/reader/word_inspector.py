"""A small popup about one word."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from triage.actions.explaining import WordReport
from triage.actions.wording import counted, percent
from triage.ui import phrases
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import STRETCH, Button, Line, Text, column, row


class WordInspector(QFrame):
    messages_chosen = Signal(object, str)

    def __init__(self, parent: QWidget, report: WordReport, near: QPoint) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._title = f"“{phrases.visible(report.word[:40])}”"
        self.setAccessibleName(f"About {self._title}")
        estimate, low, high = map(percent, report.rate)
        self.counts = Text(f"In {report.spam:,} labelled spam and {report.ham:,} labelled ham.")
        self.rate = Text(f"Spam rate about {estimate}; with 90% credibility, {low} to {high}.", "quiet")
        if not report.spam + report.ham:
            self.rate.setText("No labelled message holds it, so its weight comes from its parts and its shape.")
        examples = BarList("Messages with this word")
        examples.show_bars([Bar(phrases.gist(row), label or "no label", 0, row.id) for row, label in report.first])
        examples.chosen.connect(lambda message_id: self._choose([message_id]))
        self.show_all = Button(f"Show {counted(len(report.ids), 'message')}", lambda: self._choose(report.ids), "link")
        self.show_all.setEnabled(len(report.ids) > 0)
        parts = Line(self._title, "heading"), self.counts, self.rate, examples, row(STRETCH, self.show_all)
        self.setLayout(column(*parts, spacing=5, margins=(14, 12, 14, 8)))

        room = parent.screen().availableGeometry()
        self.setFixedWidth(min(24 * self.fontMetrics().height(), room.width()))
        self.adjustSize()
        above = near.y() + 14 + self.height() > room.bottom()
        top = max(near.y() - 14 - self.height(), room.top()) if above else near.y() + 14
        self.move(max(min(near.x() - 30, room.right() - self.width()), room.left()), top)
        self.show()
        examples.setFocus()

    def _choose(self, ids: object) -> None:
        self.messages_chosen.emit(ids, f"With {self._title}")
        self.close()
