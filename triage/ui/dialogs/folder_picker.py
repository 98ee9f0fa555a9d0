"""Lets the user say which folders or labels hold junk, sent mail or trash."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QTableWidget, QTableWidgetItem

from triage.formats import FolderInfo
from triage.ui import phrases

_ROLE_NAMES = {
    "mail": "Ordinary",
    "junk": "Junk",
    "ham": "Not junk",
    "sent": "Sent (left out)",
    "drafts": "Drafts (left out)",
    "trash": "Trash (left out)",
}
_MOST_FOLDERS, _ROWS_SHOWN = 200, 5


class _RoleChoice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the list must not relabel the folder that passes under the pointer


class FolderPicker(QTableWidget):
    picked = Signal(str, str)  # a folder, and its new role

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.choices: dict[str, QComboBox] = {}
        self.setAccessibleName("Folders and labels found")
        self.setProperty("role", "framed")
        self.setHorizontalHeaderLabels(["Folder or label", "Messages", "Holds"])
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def show_folders(self, folders: Sequence[FolderInfo]) -> None:
        """Rows are made anew only for other folders, so that a choice does not move the focus."""
        folders = folders[:_MOST_FOLDERS]
        if list(self.choices) != [folder.name for folder in folders]:
            self._make_rows([folder.name for folder in folders])
        for row, folder in enumerate(folders):
            self.setItem(row, 1, QTableWidgetItem(f"{folder.messages:,}"))
            self.choices[folder.name].setCurrentIndex(list(_ROLE_NAMES).index(folder.role))

    def _make_rows(self, names: list[str]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(names))
        self.choices = {name: _RoleChoice() for name in names}
        for row, (name, choice) in enumerate(self.choices.items()):
            shown = phrases.visible(name[:200])
            choice.setAccessibleName(f"What {shown} holds")
            choice.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            choice.addItems(list(_ROLE_NAMES.values()))
            choice.activated.connect(partial(self._pick, name))
            self.setItem(row, 0, QTableWidgetItem(shown))
            self.setCellWidget(row, 2, choice)
            self.setRowHeight(row, choice.sizeHint().height() + 2)
        rows = min(len(names), _ROWS_SHOWN + 0.5)  # half a row shows that there are more
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + int(rows * self.rowHeight(0)) + 6)

    def _pick(self, name: str, index: int) -> None:
        self.picked.emit(name, list(_ROLE_NAMES)[index])
