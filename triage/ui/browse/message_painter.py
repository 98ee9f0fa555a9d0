"""How a message looks as a row of a list."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from triage.ui import phrases, theme
from triage.ui.browse.message_model import MessageModel
from triage.ui.widgets import icons, painting
from triage.ui.widgets.chips import paint_chip
from triage.ui.widgets.id_list import text_lines
from triage.ui.widgets.painting import Index

_NARROW = 12  # in line heights: below this, the sender gets the first line to itself


class MessagePainter(QStyledItemDelegate):
    def __init__(self, rows: MessageModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := self._rows.entry(index.row())):
            return
        listing, status = entry
        colours, plain, small = theme.current.colours, theme.font(), theme.font(0.88)
        colour = colours.of(status.sorted_as)
        painter.save()
        top, bottom = text_lines(painter, option)
        line = top.height()
        is_narrow = top.width() < _NARROW * line
        icons.paint(painter, status.sorted_as, colour, QRect(top.left(), top.top() + 1, line - 2, line - 2))
        for rect in (top, bottom):
            rect.setLeft(rect.left() + line + 6)

        marks = bottom if is_narrow else top
        taken = painting.write(painter, marks, phrases.badge(status, is_short=is_narrow), colour, small, painting.RIGHT)
        if status.label:
            taken += line - 2
            icons.paint(painter, "labelled", colour, QRect(marks.right() - taken, marks.top() + 3, line - 5, line - 5))
        marks.adjust(0, 0, -taken - 8, 0)
        marks.adjust(0, 0, -paint_chip(painter, marks, self._rows.category(index.row())), 0)
        if not is_narrow:
            date = phrases.short_date(listing.date)
            bottom.adjust(0, 0, -painting.write(painter, bottom, date, colours.quiet, small, painting.RIGHT) - 8, 0)

        if title := (phrases.sender_name(listing.sender) if listing.sender else listing.subject):
            painting.write(painter, top, phrases.visible(title[:200]), colours.text, theme.font(bold=True))
            rest = phrases.gist(listing) if listing.sender else phrases.visible(listing.preview)
        else:  # nothing but text, which then runs over both lines
            text = phrases.gist(listing)
            fits = len(QFontMetrics(plain).elidedText(text, option.textElideMode, top.width()))
            cut = len(text) if fits >= len(text) else text.rfind(" ", fits // 2, fits) + 1 or max(fits - 1, 0)
            painting.write(painter, top, text[:cut], colours.text, plain)
            rest = text[cut:]
        painting.write(painter, bottom, rest, colours.quiet, plain)
        painter.restore()
