"""Choose a category by typing part of its name, or make one that has the typed name."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from triage.actions.categories.editing import LONGEST_NAME, USUAL_NAMES, Category
from triage.ui import phrases
from triage.ui.dialogs.boxes import Dialog
from triage.ui.widgets import chips
from triage.ui.widgets.basic import column


class Picker(Dialog):
    """`choose` is given the name, which may be a new one."""

    def __init__(self, parent: QWidget, categories: Sequence[Category], choose: Callable[[str], object]) -> None:
        super().__init__(parent, "File under", 20, 17)
        self._categories, self._choose = categories, choose
        self.name = QLineEdit(placeholderText="Type to find a category, or to make one", maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Category")
        self.list = QListWidget()
        self.list.setAccessibleName("Categories")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.name, self.list, margins=(14, 14, 14, 12)))
        self.name.textChanged.connect(self._offer)
        self.name.returnPressed.connect(self._finish)
        self.list.clicked.connect(self._finish)
        self._offer("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))
        else:
            super().keyPressEvent(event)

    def _offer(self, typed: str) -> None:
        typed = " ".join(typed.split())
        wanted, taken = typed.casefold(), {category.name.casefold() for category in self._categories}
        matches = [category for category in self._categories if wanted in category.name.casefold()]
        matches.sort(key=lambda one: (one.name.casefold() != wanted, not one.name.casefold().startswith(wanted)))
        self.list.clear()
        for category in matches:
            self._add(
                QListWidgetItem(chips.dot(chips.colour_of(category)), phrases.visible(category.name)), category.name
            )
        is_new_user = len(self._categories) < len(USUAL_NAMES)
        usual = [name for name in USUAL_NAMES if is_new_user and name.casefold().startswith(wanted)]
        for name in filter(None, (*usual, typed)):
            if name.casefold() not in taken:
                taken.add(name.casefold())
                self._add(QListWidgetItem(f"New category: {phrases.visible(name)}"), name)
        self.list.setCurrentRow(0)

    def _add(self, item: QListWidgetItem, name: str) -> None:
        item.setData(Qt.ItemDataRole.UserRole, name)
        self.list.addItem(item)

    def _finish(self) -> None:
        if item := self.list.currentItem():
            self.accept()
            self._choose(item.data(Qt.ItemDataRole.UserRole))
