"""A message as plain text, with each word tinted by how far it pushed the verdict."""

import html
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit, QToolTip

from triage.actions.wording import signed
from triage.message import Message
from triage.model.evidence import HEAD, TAIL
from triage.model.explanation import Word
from triage.ui import phrases, theme

_MOST_SHOWN, _LONGEST_HEADING = 60_000, 400
_LONG_LINE = re.compile(r"[^\n]{1500}[^\s]{0,80}(?=[^\n])")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_MOST_TINTED, _SHADES, _FAINTEST, _LEAST_FULL_WEIGHT = 120, 6, 0.08, 0.3


def shortened(text: str, head: int = 0, tail: int = 0) -> str:
    """Cut and break the middle of a long text, which Qt would take seconds to lay out. Its ends stay as they are."""
    if len(text) <= head + tail:
        return text
    hidden = len(text) - head - tail - _MOST_SHOWN
    middle = _LONG_LINE.sub("\\g<0>\n", text[head : min(len(text) - tail, head + _MOST_SHOWN)])
    gap = f"\n\n[{hidden:,} more characters are not shown. An export holds them all.]\n\n" if hidden > 0 else ""
    return text[:head] + middle + gap + text[len(text) - tail :]


class HighlightedText(QTextEdit):
    word_clicked = Signal(str, QPoint)

    def __init__(self, scale: float) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("Message")
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self._scale = scale
        self._shown: tuple[Message, Sequence[Word]] | None = None
        self._document: QTextDocument | None = None
        self.placed: list[tuple[int, int, Word]] = []  # by position in the document, which counts UTF-16 units
        theme.current.changed.connect(self._redraw)

    def show_message(self, message: Message, words: Sequence[Word]) -> None:
        is_same = self._shown is not None and self._shown[0][:5] == message[:5]
        scrolled, selected = self.verticalScrollBar().value(), self.textCursor()
        selection = selected.anchor(), selected.position()
        self._shown = message, words
        self._redraw()
        if is_same:  # only the scores have changed
            selected = self.textCursor()
            selected.setPosition(selection[0])
            selected.setPosition(selection[1], QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(selected)
            self.verticalScrollBar().setValue(scrolled)

    def word_at(self, point: QPoint) -> Word | None:
        position = (
            self.document()
            .documentLayout()
            .hitTest((point + QPoint(0, self.verticalScrollBar().value())).toPointF(), Qt.HitTestAccuracy.ExactHit)
        )
        place = bisect_right(self.placed, position, key=lambda placed: placed[0]) - 1
        return self.placed[place][2] if place >= 0 and position < self.placed[place][1] else None

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            word = self.word_at(event.pos())
            QToolTip.showText(event.globalPos(), _tip(word) if word else "", self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        on_word = self.word_at(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if on_word else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        word = self.word_at(event.position().toPoint())
        if word and event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.word_clicked.emit(word.text, event.globalPosition().toPoint())

    def _redraw(self) -> None:
        if self._shown is None:
            return
        message, words = self._shown
        # Filled before it is shown, so that Qt lays out only what is in sight.
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(18)
        document.setDefaultFont(theme.font(self._scale))
        cursor, self.placed = QTextCursor(document), []
        for field, scale in (("subject", 1.2), ("sender", 1 / self._scale), ("text", 1)):
            if value := getattr(message, field):
                self._add_field(cursor, field, value, scale, [word for word in words if word.field == field])
        self._tint(cursor)
        earlier, self._document = self._document, document
        self.setDocument(document)
        if earlier:
            earlier.deleteLater()

    def _add_field(self, cursor: QTextCursor, field: str, value: str, scale: float, words: list[Word]) -> None:
        block, letters = QTextBlockFormat(), QTextCharFormat()
        block.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        letters.setFont(theme.font(self._scale * scale, bold=field == "subject"))
        letters.setForeground(QColor(theme.current.colours.quiet if field == "sender" else theme.current.colours.text))
        if cursor.position():
            cursor.insertBlock()
        cursor.setBlockFormat(block)
        shown = phrases.visible(shortened(value, HEAD, TAIL) if field == "text" else value[:_LONGEST_HEADING])
        origin, wide = cursor.position() - 1, [found.start() for found in _ASTRAL.finditer(shown)]
        cursor.insertText(shown, letters)
        if field == "text" and origin >= 0:  # a gap under the heading
            block.setTopMargin(14)
            QTextCursor(cursor.document().findBlock(origin + 1)).setBlockFormat(block)
        for word in words:
            shift = len(shown) - len(value) if word.start >= HEAD else 0
            start, end = (origin + 1 + at + shift + bisect_right(wide, at + shift - 1) for at in (word.start, word.end))
            self.placed.append((start, end, word))

    def _tint(self, cursor: QTextCursor) -> None:
        strongest = sorted(self.placed, key=lambda placed: -abs(placed[2].weight))[:_MOST_TINTED]
        full = max([_LEAST_FULL_WEIGHT, *(abs(word.weight) for _, _, word in strongest[:1])])
        cursor.beginEditBlock()
        for start, end, word in strongest:
            if (share := abs(word.weight) / full) >= _FAINTEST:
                cursor.setPosition(start)
                cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
                colour = theme.current.colours.toward(word.weight)
                cursor.mergeCharFormat(_tint(colour, word.weight > 0, max(round(share * _SHADES), 1)))
        cursor.endEditBlock()


@lru_cache(maxsize=64)
def _tint(colour: str, toward_spam: bool, shade: int) -> QTextCharFormat:
    """The underline says the same as the colour: solid toward spam, dotted toward ham."""
    tint, style = QTextCharFormat(), QTextCharFormat.UnderlineStyle
    tint.setBackground(theme.wash(colour, 0.03 + 0.34 * shade / _SHADES))
    tint.setUnderlineStyle(style.SingleUnderline if toward_spam else style.DotLine)
    tint.setUnderlineColor(theme.wash(colour, 0.4 + 0.6 * shade / _SHADES))
    return tint


def _tip(word: Word) -> str:
    said = f"{phrases.visible(word.text[:60])}: {signed(word.weight, 2)} toward {'spam' if word.weight > 0 else 'ham'}"
    return f"<qt><nobr>{html.escape(said)}</nobr></qt>"  # a tooltip has no plain-text mode
