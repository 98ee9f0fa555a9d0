"""A category's colour, and the chip that names it in a row."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu

from triage.actions.categories.explaining import ExplainedCategory
from triage.engine.categories.snapshot import CategoryStatus
from triage.engine.categories.table import Category
from triage.ui import phrases, theme
from triage.ui.widgets import painting

# In the light theme, and in the dark. Red and teal are left to spam and ham.
_COLOURS = {
    "blue": ("#1f62c9", "#7fb2ff"),
    "green": ("#27772e", "#7fd486"),
    "purple": ("#7b3fc4", "#c6a0ff"),
    "orange": ("#a85200", "#ffb066"),
    "pink": ("#b82878", "#ff92c8"),
    "cyan": ("#006f96", "#6fd3f5"),
    "yellow": ("#7d6a00", "#e6d35c"),
    "brown": ("#7f5539", "#d2a98a"),
    "lime": ("#587500", "#bcdb5c"),
    "grey": ("#59626f", "#aeb7c4"),
}
_PADDING, _LONGEST_LABEL = 6, 40


def shade(colour: str) -> str:
    return _COLOURS[colour][theme.current.colours is theme.DARK]


def colour_of(category: Category | None) -> str:
    return shade(category.colour) if category else theme.current.colours.quiet


def dot(colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painting.rounded(painter, QRect(12, 12, 40, 40), colour, 20)
    return QIcon(pixmap)


def label_of(category: Category) -> str:
    """Return its name for a button or a menu, where a lone ampersand would vanish."""
    return phrases.visible(shortened(category.name, _LONGEST_LABEL)).replace("&", "&&")


def shortened(name: str, length: int) -> str:
    return name if len(name) <= length else f"{name[: length - 1]}…"


def add_choice(menu: QMenu, colour: str, label: str, choose: Callable[[], object]) -> None:
    menu.addAction(dot(colour), label).triggered.connect(lambda: choose())


def tints(about: ExplainedCategory) -> tuple[str, str]:
    """Return the colours for a category and its runner-up. They always differ."""
    chosen, other = colour_of(about.chosen), colour_of(about.runner_up)
    is_grey = {about.chosen.colour, about.runner_up.colour if about.runner_up else "grey"} == {"grey"}
    return chosen, shade("orange") if is_grey else colour_of(None) if other == chosen else other


def paint_chip(painter: QPainter, line: QRect, status: CategoryStatus | None) -> int:
    """Draw a message's category at the right of a line, and return the width taken. A guess is only outlined."""
    if not (status and (category := status.sorted_into)):
        return 0
    name, colour, font = phrases.visible(category.name), colour_of(category), theme.font(0.82)
    width = min(QFontMetrics(font).horizontalAdvance(name) + 2 * _PADDING + 2, line.width() * 2 // 5)
    chip = QRect(line.right() - width + 1, line.top() + 1, width, line.height() - 2)
    radius = chip.height() / 2
    if status.is_guess:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.wash(colour, 0.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(chip.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    else:
        painting.rounded(painter, chip, theme.wash(colour, 0.17), radius)
    painting.write(painter, chip.adjusted(_PADDING, 0, -_PADDING, 0), name, colour, font, Qt.AlignmentFlag.AlignCenter)
    return width + _PADDING
