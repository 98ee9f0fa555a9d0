"""What the lists that draw their own rows have in common."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from triage.ui import theme

Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute


def rounded(painter: QPainter, rect: QRect, colour: QColor | str, radius: float = 7) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, radius, radius)


def row_background(painter: QPainter, option: QStyleOptionViewItem, rect: QRect) -> None:
    """Mark a row that is selected or under the pointer. The one with the keyboard gets an outline."""
    colours, state = theme.current.colours, option.state
    if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
        rounded(painter, rect, colours.chosen if state & QStyle.StateFlag.State_Selected else colours.hover)
    if state & QStyle.StateFlag.State_HasFocus:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.wash(colours.accent, 0.55))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)


def write(painter: QPainter, rect: QRect, text: str, colour: str, font: QFont, side: Qt.AlignmentFlag = LEFT) -> int:
    """Draw one line, cut short to fit, and return its width."""
    painter.setFont(font)
    painter.setPen(colour)
    shown = painter.fontMetrics().elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, side, f"\u2068{shown}\u2069")  # isolated, so that right-to-left text ends on its left
    return painter.fontMetrics().horizontalAdvance(shown)
