"""A field above a list, which narrows it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from triage.ui import theme
from triage.ui.widgets import icons

ENTER_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter


class SearchField(QLineEdit):
    left = Signal()  # the keyboard should go to the list

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        self.setAccessibleName("Search")
        self.magnifier = self.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        theme.current.changed.connect(self._draw_magnifier)
        self._draw_magnifier()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Down, Qt.Key.Key_Escape):
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _draw_magnifier(self) -> None:
        self.magnifier.setIcon(icons.icon("search", theme.current.colours.quiet))
