"""The Help menu."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from triage.ui.dialogs import boxes
from triage.ui.menus import Actions
from triage.ui.widgets.basic import STRETCH, Text, column, row, scrolling
from triage.ui.widgets.guide import Guide


def export_guide() -> Guide:
    return Guide("export-guide.md", "How to get your messages")


def show_guide(window: QWidget) -> None:
    dialog = boxes.Dialog(window, "Getting your messages in", 40, 20)
    dialog.setLayout(row(scrolling(column(export_guide(), STRETCH, margins=(14, 10, 14, 12)), "Guide")))
    dialog.open()


def show_shortcuts(window: QWidget, actions: Actions) -> None:
    """The sheet is read from the menus, so it cannot fall out of date."""
    file, edit, message, categories, view, about = actions.menus
    sides = (
        column(*map(_section, menus), STRETCH, spacing=16)
        for menus in ((message, categories), (edit, view, file, about))
    )
    dialog = boxes.Dialog(window, "Keyboard shortcuts", 42, 26)
    dialog.setLayout(row(scrolling(row(*sides, spacing=30, margins=(24, 18, 24, 18)), "Keyboard shortcuts")))
    dialog.open()


def show_about(window: QWidget, database: str) -> None:
    from importlib.metadata import version

    detail = (
        "Sorts your mail and SMS on this computer, and shows why. Free software under the MIT licence, "
        "built on Qt through PySide6 (LGPL).\n\nThe starter model was counted from the SMS Spam Collection of "
        f"Almeida and Gómez Hidalgo, and the Apache SpamAssassin public corpus.\n\nYour database: {database}"
    )
    boxes.tell(window, f"Triage {version('triage')}", detail)


def _section(menu: QMenu) -> QFormLayout:
    form = QFormLayout(horizontalSpacing=16, verticalSpacing=3)
    form.addRow(Text(menu.title().replace("&", ""), "heading"))
    for action in menu.actions():
        if action.isVisible() and (
            keys := [key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()]
        ):
            form.addRow(Text(action.iconText(), wrap=False), Text(" or ".join(keys), "strong", wrap=False))
    return form
