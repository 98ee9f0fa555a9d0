"""Message boxes, whose text is always plain, and the frame of the other dialogs."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from triage.files import data_folder
from triage.ui import phrases

DATABASE_FILTERS = "Triage databases (*.db *.backup);;All files (*)"


class Dialog(QDialog):
    """Deleted when it closes, unless kept. Its size is given in lines of text, so that it grows with them."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int = 0, *, keep: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not keep)
        line = self.fontMetrics().height()
        self.resize(min(width * line, parent.window().width()), min(height * line, parent.window().height()))


def tell(parent: QWidget | None, title: str, detail: str) -> QMessageBox:
    box = message_box(parent, title, detail)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()
    return box


def confirm(parent: QWidget, question: str, detail: str, verb: str, then: Callable[[], object]) -> None:
    box = message_box(parent, question, detail)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def choose(parent: QWidget, question: str, detail: str, choices: Mapping[str, Callable[[], object]]) -> None:
    """Offer some ways on, of which the first is the default."""
    box = message_box(parent, question, detail)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in choices]
    for button, then in zip(buttons, choices.values(), strict=True):
        button.clicked.connect(lambda checked=False, then=then: QTimer.singleShot(0, then))  # once the box has closed
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.open()


def choose_database(parent: QWidget | None) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(
        parent,
        "Open a database, or name a new one",
        str(data_folder()),
        DATABASE_FILTERS,
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    return Path(name) if name else None


def message_box(parent: QWidget | None, title: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setOption(QMessageBox.Option.DontUseNativeDialog)
    box.setWindowTitle("Triage")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(phrases.visible(title))
    box.setInformativeText(phrases.visible(detail))
    return box
