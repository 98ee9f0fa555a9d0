"""The search field, which offers the operators of the search language as they are typed."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QListView

from triage.actions.search_language import HINTS
from triage.ui.widgets.search_field import ENTER_KEYS, SearchField

_OPERATOR = Qt.ItemDataRole.UserRole
_HELP = 'Words, "a phrase", this OR that, -word\n' + "  ".join(HINTS) + "\nCtrl+Space lists the operators."


class SearchBox(SearchField):
    def __init__(self) -> None:
        super().__init__("Search, from:, is:, after:…")
        self.setToolTip(_HELP)
        self.magnifier.setToolTip("Search operators")
        self.magnifier.triggered.connect(lambda: self._offer(""))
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
        self.left.connect(self.popup.hide)
        self.textEdited.connect(self._follow_typing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        takes_hint = event.key() in ENTER_KEYS and self.popup.currentIndex().isValid()
        if self.popup.isVisible() and (takes_hint or event.key() == Qt.Key.Key_Escape):
            event.ignore()  # for the completer
        elif event.key() == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._offer("")
        else:
            super().keyPressEvent(event)

    def _last_word(self) -> str:
        return self.text()[: self.cursorPosition()].rpartition(" ")[2].removeprefix("-")

    def _follow_typing(self) -> None:
        word = self._last_word()
        self._offer(word) if len(word) >= 3 and word not in HINTS else self.popup.hide()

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
