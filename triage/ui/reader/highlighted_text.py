"""A message as plain text, with the phrases that carry its verdict tinted."""

import re
from bisect import bisect_left, bisect_right

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit, QToolTip

from triage.actions.highlights import Form, Highlight
from triage.actions.reasons import Reasons
from triage.actions.wording import signed
from triage.message import Message
from triage.ui import phrases, theme

_HEAD, _TAIL, _LONGEST_HEADING = 60_000, 3000, 400
_LONG_LINE = re.compile(r"[^\n]{1500}[^\s]{0,80}(?=[^\n])")
_BLANK_LINES = re.compile(r"(?<=\n\n)(?:[ \t\u00a0]*\n)+")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_USUAL_SCALE, _SHORT_TEXT = 1.08, 400
_WIDEST = 50  # in line heights, since longer lines are hard to read
# The opacity of each strength. The positive side, spam, is the louder.
_OPACITY = {True: (0.10, 0.22, 0.38), False: (0.07, 0.14, 0.23)}


class ShownText:
    """A text as it is displayed. Qt takes seconds to lay out a long one, so its middle is cut and its lines broken."""

    def __init__(self, text: str) -> None:
        tail = max(len(text) - _TAIL, _HEAD)
        edits = []  # the start and end of what is replaced, and its replacement
        for start, end in ((0, _HEAD), (tail, len(text))):
            edits += [(line.end(), line.end(), "\n") for line in _LONG_LINE.finditer(text, start, end)]
            edits += [(*blank.span(), "") for blank in _BLANK_LINES.finditer(text, start, end)]
        if tail > _HEAD:
            gap = f"\n\n[{tail - _HEAD:,} more characters are not shown. An export holds them all.]\n\n"
            edits.append((_HEAD, tail, gap))
        pieces, reached = [], 0
        self._starts, self._ends, self._shifts = [], [0], [0]  # of the stretches that are kept
        for start, end, replacement in sorted(edits):
            if start >= reached:
                pieces += [text[reached:start], replacement]
                self._starts.append(start)
                self._ends.append(reached := end)
                self._shifts.append(self._shifts[-1] + len(replacement) - (end - start))
        self.text = phrases.visible("".join([*pieces, text[reached:]]))
        self._wide = [found.start() for found in _ASTRAL.finditer(self.text)]

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Say where a stretch of the original lies, in UTF-16 units as Qt counts, or None if it was cut."""
        first, last = bisect_right(self._starts, start), bisect_left(self._starts, end)
        if start < self._ends[first] or end <= self._ends[last]:
            return None
        start, end = start + self._shifts[first], end + self._shifts[last]
        return start + bisect_left(self._wide, start), end + bisect_left(self._wide, end)


class HighlightedText(QTextEdit):
    word_clicked = Signal(str, QPoint)

    def __init__(self, short_text_scale: float = _USUAL_SCALE) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("Message")
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self._short_text_scale = short_text_scale
        self._message: Message | None = None
        self._reasons: Reasons | None = None
        self._colours: tuple[str, str] | None = None
        self._document: QTextDocument | None = None
        self.spans: list[tuple[int, int, Highlight]] = []  # by position in the document
        theme.current.changed.connect(self._redraw)

    def show_message(self, message: Message, reasons: Reasons | None, colours: tuple[str, str] | None = None) -> None:
        """Tint with `colours` for positive and negative weights, or else with those of spam and ham."""
        is_same = self._message is not None and self._message[:5] == message[:5]
        scrolled, selected = self.verticalScrollBar().value(), self.textCursor()
        selection = selected.anchor(), selected.position()
        self._message, self._reasons, self._colours = message, reasons, colours
        self._redraw()
        if is_same:  # only the scores have changed
            selected = self.textCursor()
            selected.setPosition(selection[0])
            selected.setPosition(selection[1], QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(selected)
            self.verticalScrollBar().setValue(scrolled)

    def highlight_at(self, point: QPoint) -> Highlight | None:
        in_document = (point + QPoint(0, self.verticalScrollBar().value())).toPointF()
        position = self.document().documentLayout().hitTest(in_document, Qt.HitTestAccuracy.ExactHit)
        index = bisect_right(self.spans, position, key=lambda span: span[0]) - 1
        return self.spans[index][2] if index >= 0 and position < self.spans[index][1] else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        widest = _WIDEST * self.fontMetrics().height()
        self.setViewportMargins(0, 0, max(self.width() - widest, 0), 0)
        super().resizeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            found = self.highlight_at(event.pos())
            QToolTip.showText(event.globalPos(), _tip(found, self._reasons) if found and self._reasons else "", self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_tinted = (found := self.highlight_at(event.position().toPoint())) and found.strength
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_tinted else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        found = self.highlight_at(event.position().toPoint())
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and found and found.form is not Form.MARK:
            self.word_clicked.emit(
                found.key if found.form is Form.LINK else found.text, event.globalPosition().toPoint()
            )

    def _redraw(self) -> None:
        if (message := self._message) is None:
            return
        scale = (
            self._short_text_scale
            if len(message.text) <= _SHORT_TEXT and message.text.count("\n") < 6
            else _USUAL_SCALE
        )
        # Filled before it is shown, so that Qt lays out only what is in sight.
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(18)
        document.setDefaultFont(theme.font(scale))
        cursor, self.spans = QTextCursor(document), []
        for field, size in (("subject", 1.2 * scale), ("sender", 1), ("text", scale)):
            if value := getattr(message, field):
                self._add_field(cursor, field, value, size)
        if not message.text.strip():
            self._add_field(cursor, "note", phrases.instead_of_text(message), 1)
        self._tint(cursor)
        earlier, self._document = self._document, document
        self.setDocument(document)
        if earlier:
            earlier.deleteLater()

    def _add_field(self, cursor: QTextCursor, field: str, value: str, scale: float) -> None:
        block, letters = QTextBlockFormat(), QTextCharFormat()
        block.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        letters.setFont(theme.font(scale, bold=field == "subject"))
        letters.setFontItalic(field == "note")
        colours = theme.current.colours
        letters.setForeground(QColor(colours.quiet if field in ("sender", "note") else colours.text))
        if cursor.position():
            cursor.insertBlock()
        cursor.setBlockFormat(block)
        value = value if field == "text" else value[:_LONGEST_HEADING]
        origin, shown = cursor.position(), ShownText(value)
        cursor.insertText(shown.text, letters)
        if field in ("text", "note") and origin:  # a gap under the heading
            block.setTopMargin(14)
            QTextCursor(cursor.document().findBlock(origin)).setBlockFormat(block)
        for one in self._reasons.highlights if self._reasons else ():
            if one.field == field and one.end <= len(value) and (span := shown.span(one.start, one.end)):
                self.spans.append((origin + span[0], origin + span[1], one))

    def _tint(self, cursor: QTextCursor) -> None:
        colours = self._colours or (theme.current.colours.spam, theme.current.colours.ham)
        cursor.beginEditBlock()
        for start, end, highlight in self.spans:
            if highlight.strength:
                if highlight.form is Form.LINK:  # up to its host, since the rest may run over many lines
                    end = min(end, start + highlight.text.lower().find(highlight.key) + len(highlight.key))
                cursor.setPosition(start)
                cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
                tint = _tint(colours[highlight.weight <= 0], highlight.weight > 0, highlight.strength)
                tint.setForeground(QColor(theme.current.colours.text))
                cursor.mergeCharFormat(tint)
        cursor.endEditBlock()


def _tint(colour: str, is_positive: bool, strength: int) -> QTextCharFormat:
    """The underline says the same as the colour: solid toward spam, dotted toward ham."""
    tint, style = QTextCharFormat(), QTextCharFormat.UnderlineStyle
    tint.setBackground(theme.wash(colour, _OPACITY[is_positive][strength - 1]))
    tint.setUnderlineStyle(style.SingleUnderline if is_positive else style.DotLine)
    tint.setUnderlineColor(QColor(colour))
    return tint


def _tip(highlight: Highlight, reasons: Reasons) -> str:
    return phrases.tooltip(
        f"{highlight.text[:60]}: {signed(highlight.weight, 2)} toward {reasons.side_of(highlight.weight)}"
    )
