"""The search field, which offers the operators of the search language as they are typed."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from triage.actions.search_language import HINTS
from triage.ui import theme
from triage.ui.widgets import icons

_OPERATOR = Qt.ItemDataRole.UserRole
_HELP = 'Words, "a phrase", this OR that, -word\n' + "  ".join(HINTS) + "\nCtrl+Space lists the operators."


class SearchBox(QLineEdit):
    left = Signal()  # the keyboard should go to the list

    def __init__(self) -> None:
        super().__init__(placeholderText="Search: words, from:, is:spam, after:2024…", clearButtonEnabled=True)
        self.setAccessibleName("Search")
        self.setToolTip(_HELP)
        self._magnifier = self.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        self._magnifier.setToolTip("Search operators")
        self._magnifier.triggered.connect(lambda: self._offer(""))
        theme.current.changed.connect(self._draw_magnifier)
        self._draw_magnifier()

        hints = QStandardItemModel(self)
        for operator, meaning in HINTS.items():
            hints.appendRow(item := QStandardItem(f"{operator}   {meaning}".strip()))
            item.setData(operator, _OPERATOR)
        self.hints = QCompleter(hints, self)
        self.hints.setCompletionRole(_OPERATOR)
        self.hints.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.hints.setMaxVisibleItems(len(HINTS))
        self.hints.setWidget(self)
        self.hints.activated[QModelIndex].connect(self._complete)  # type: ignore[index]
        self.popup = QListView()
        self.hints.setPopup(self.popup)
        self.popup.setObjectName("popup")
        self.popup.setAccessibleName("Search operators")
        self.textEdited.connect(self._follow_typing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_enter = event.key(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if self.popup.isVisible() and (key == Qt.Key.Key_Escape or (is_enter and self.popup.currentIndex().isValid())):
            event.ignore()  # for the completer
        elif is_enter or key in (Qt.Key.Key_Down, Qt.Key.Key_Escape):
            self.popup.hide()
            if key == Qt.Key.Key_Escape:
                self.clear()
            self.left.emit()
        elif key == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._offer("")
        else:
            super().keyPressEvent(event)

    def _last_word(self) -> str:
        return self.text()[: self.cursorPosition()].rpartition(" ")[2].removeprefix("-")

    def _follow_typing(self) -> None:
        word = self._last_word()
        self._offer(word) if len(word) >= 2 and word not in HINTS else self.popup.hide()

    def _offer(self, beginning: str) -> None:
        self.hints.setCompletionPrefix(beginning)
        self.hints.complete()

    def _complete(self, index: QModelIndex) -> None:
        operator, typed = str(index.data(_OPERATOR)), self._last_word()
        if operator.startswith(typed.lower()):
            self.cursorBackward(True, len(typed))
        else:
            self.insert(" ")
        self.insert(operator if operator.endswith(":") else f"{operator} ")

    def _draw_magnifier(self) -> None:
        self._magnifier.setIcon(icons.icon("search", theme.current.colours.quiet))
