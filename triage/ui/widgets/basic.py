"""Labels, buttons and layout helpers."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QFocusEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from triage.ui import theme
from triage.ui.widgets import icons

_Layout = TypeVar("_Layout", bound=QBoxLayout)
STRETCH = None
Margins = tuple[int, int, int, int]


class Text(QLabel):
    """A label that never takes its text for HTML, as a bare QLabel would."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True, centred: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def say(self, text: str | None) -> None:
        """Show a text, or take no room when there is none."""
        self.setText(text or "")
        self.setHidden(not text)


class Line(Text):
    """One line that is cut short where there is no room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role, wrap=False)
        self.colour: str | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.colour:
                painter.setPen(self.colour)
            painter.drawText(self.rect(), self.alignment(), self.shortened())

    def shortened(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)


class Count(Line):
    """A number and its noun, at the right of the room that is left. Where that is short, the noun goes first."""

    def __init__(self) -> None:
        super().__init__(role="quiet")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def shortened(self) -> str:
        forms = self.text(), self.text().partition(" ")[0]
        return next((form for form in forms if self.fontMetrics().horizontalAdvance(form) <= self.width()), "")


class Button(QPushButton):
    def __init__(self, text: str, clicked: Callable[[], object] | None = None, role: str = "", icon: str = "") -> None:
        super().__init__(text)
        self._icon, self._role = icon, role
        self.setProperty("role", role)
        self.setAutoDefault(False)
        # A click leaves the keyboard where it was, so that the arrow keys still move through the list.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if clicked:
            self.clicked.connect(lambda: clicked())
        theme.current.changed.connect(self._draw_icon)
        self._draw_icon()

    def _draw_icon(self) -> None:
        if self._icon:
            colours = theme.current.colours
            by_role = {"spam": colours.spam, "ham": colours.ham, "primary": colours.on_accent}
            self.setIcon(icons.icon(self._icon, by_role.get(self._role, colours.quiet)))
            self.setIconSize(icon_size())


class ActionButton(Button):
    """A button that stands for an action, and shows its key."""

    def __init__(self, action: QAction, text: str, role: str = "", icon: str = "", *, large: bool = False) -> None:
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        super().__init__(f"{text}  ({key})" if key else text, action.trigger, role, icon)
        self._texts = self.text(), text
        self.setAccessibleName(action.iconText())
        self.setToolTip(f"{action.iconText()} ({key})")
        self.setProperty("large", large)
        self.setEnabled(action.isEnabled())
        action.enabledChanged.connect(self.setEnabled)

    def set_compact(self, is_compact: bool) -> None:
        """Leave the key out, to save room."""
        self.setText(self._texts[is_compact])


class MenuButton(QToolButton):
    def __init__(self, name: str, icon: str, menu: QMenu) -> None:
        super().__init__()
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        theme.current.changed.connect(self._draw_icon)
        self._draw_icon()

    def _draw_icon(self) -> None:
        self.setIcon(icons.icon(self._icon, theme.current.colours.quiet))
        self.setIconSize(icon_size())


class Page(QWidget):
    """Hands the keyboard on to one of its parts. A focus proxy would do that too, but would trap the Tab key."""

    first_focus: QWidget

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.first_focus.setFocus()


class Placeholder(QWidget):
    """What stands in the middle of a pane that has nothing to show."""

    def __init__(self, title: str = "", detail: str = "") -> None:
        super().__init__()
        self.title, self.detail = Text(title, "heading", centred=True), Text(detail, "quiet", centred=True)
        self.setLayout(column(STRETCH, self.title, self.detail, STRETCH, margins=(24, 12, 24, 12)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def say(self, title: str, detail: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail)


def icon_size() -> QSize:
    side = round(16 * theme.text_size() / 100)
    return QSize(side, side)


def row(*parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def panel(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def card(title: str, *parts: QWidget | QLayout | None) -> QFrame:
    return panel(column(Text(title, "heading"), *parts, spacing=10, margins=(16, 13, 16, 14)), "card")


def choice_menu(parent: QWidget, names: Iterable[str], chosen: str, choose: Callable[[str], object]) -> QMenu:
    """Return a menu of which one entry is ticked."""
    menu, group = QMenu(parent), QActionGroup(parent)
    for name in names:
        group.addAction(QAction(name, group, checkable=True)).setChecked(name == chosen)
    menu.addActions(group.actions())
    group.triggered.connect(lambda action: choose(action.text()))
    return menu


def popup_menu(parent: QWidget, actions: Iterable[QAction], point: QPoint) -> None:
    """Offer those of the actions that are possible now."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions([action for action in actions if action.isEnabled()])
    menu.popup(point)


def filling(layout: _Layout, part: QWidget) -> _Layout:
    """Give one part of a row or column all the spare room."""
    layout.setStretchFactor(part, 1)
    return layout


def rule() -> QFrame:
    return panel(row(), "rule")


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(panel(layout))
    return area


def _fill(layout: _Layout, parts: tuple[QWidget | QLayout | None, ...], spacing: int, margins: Margins) -> _Layout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addStretch(1)
    return layout
