"""The list of messages. Its selection and scroll position go by id, so they hold still when the rows change."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from triage.actions.browsing import Ids
from triage.ui import phrases, theme
from triage.ui.browse.message_model import MessageModel
from triage.ui.session import Session
from triage.ui.widgets import icons, painting
from triage.ui.widgets.painting import Index

_PADDING = 8


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: MessageModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := self._rows.entry(index.row())):
            return
        listing, status = entry
        colours, sorted_as = theme.current.colours, phrases.sorted_as(status)
        plain, small, line = theme.font(), theme.font(0.88), (option.rect.height() - 2 * _PADDING) // 2
        painter.save()
        painting.row_background(painter, option, option.rect.adjusted(6, 1, -2, -1))
        glyph = QRect(option.rect.left() + 14, option.rect.top() + _PADDING + 1, line - 2, line - 2)
        icons.paint(painter, sorted_as, colours.of(sorted_as), glyph)
        top = QRect(glyph.right() + 9, glyph.top() - 1, option.rect.right() - glyph.right() - 20, line)
        bottom = top.translated(0, line)

        taken = painting.write(painter, top, phrases.badge(status), colours.of(sorted_as), small, painting.RIGHT)
        if status.label:
            taken += line - 2
            tag = QRect(top.right() - taken, top.top() + 3, line - 5, line - 5)
            icons.paint(painter, "labelled", colours.of(sorted_as), tag)
        top.adjust(0, 0, -taken - 8, 0)
        if bottom.width() > 10 * line:  # else the subject needs the room
            taken = painting.write(
                painter, bottom, phrases.short_date(listing.date), colours.quiet, small, painting.RIGHT
            )
            bottom.adjust(0, 0, -taken - 8, 0)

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


class MessageList(QTableView):
    """A table with one column, since a QListView would lay out every row of a million."""

    selection_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.rows = MessageModel(session, self)
        self._restoring = False
        self.setModel(self.rows)
        self.setItemDelegate(_RowPainter(self.rows))
        self.setAccessibleName("Messages")
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        theme.current.changed.connect(self._fit_rows)
        self._fit_rows()

    def selected_rows(self) -> Ids:
        selection = self.selectionModel().selection()  # its ranges, since listing a million indexes takes seconds
        runs = [np.arange(run.top(), run.bottom() + 1) for run in map(selection.at, range(selection.count()))]
        return np.sort(np.concatenate([self.rows.ids[:0], *runs]))

    def selected_ids(self) -> Ids:
        return self.rows.ids[self.selected_rows()]

    def go_to(self, row: int) -> None:
        if 0 <= row < len(self.rows.ids):
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self.rows.index(row), flags)

    def show_ids(self, ids: Ids) -> None:
        """Show another list, from its top."""
        self._replace_rows(ids, ids[:1], ids[:1])
        self.verticalScrollBar().setValue(0)
        self.selection_changed.emit()

    def update_ids(self, ids: Ids) -> None:
        """Show a newer state of the same list, keeping the selection and what is in sight where they are."""
        if np.array_equal(ids, self.rows.ids):
            return
        earlier, selected, current = self.rows.ids, self.selected_ids(), self.currentIndex().row()
        if not len(earlier):
            self.show_ids(ids)
            return
        height, scrolled = self.verticalHeader().defaultSectionSize(), self.verticalScrollBar().value()
        in_sight = range(scrolled // height, min((scrolled + self.viewport().height()) // height + 1, len(earlier)))
        self._replace_rows(ids, selected, earlier[current : current + 1])
        anchors = sorted(in_sight, key=lambda row: row != current)
        moves = (found[0] - row for row in anchors if len(found := np.flatnonzero(ids == earlier[row])))
        self.verticalScrollBar().setValue(scrolled + height * int(next(moves, 0)))
        if len(selected) and not self.selectionModel().hasSelection():
            self.go_to(min(max(current, 0), len(ids) - 1))
        self.selection_changed.emit()

    def _replace_rows(self, ids: Ids, selected: Ids, current: Ids) -> None:
        self._restoring = True
        self.rows.set_ids(ids)
        self.updateGeometries()
        self._select(self.rows.rows_of(selected), self.rows.rows_of(current))
        self._restoring = False

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Repaint by ranges: the base class visits every selected row, which takes seconds for a million.
        for run in (change.at(index) for change in (selected, deselected) for index in range(change.count())):
            top, bottom = (self.rowViewportPosition(row) for row in (run.top(), run.bottom()))
            self.viewport().update(QRect(0, top, self.viewport().width(), bottom - top + self.rowHeight(run.bottom())))
        if not self._restoring:
            self.selection_changed.emit()

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def _select(self, rows: Ids, current: Ids) -> None:
        selection = QItemSelection()
        firsts, lasts = np.diff(rows, prepend=-2) != 1, np.diff(rows, append=-2) != 1
        for first, last in zip(rows[firsts].tolist(), rows[lasts].tolist(), strict=True):
            selection.select(self.rows.index(first), self.rows.index(last))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        for row in current.tolist():
            self.selectionModel().setCurrentIndex(self.rows.index(row), QItemSelectionModel.SelectionFlag.NoUpdate)

    def _fit_rows(self) -> None:
        height = 2 * (QFontMetrics(theme.font()).height() + 1 + _PADDING)
        self.verticalHeader().setDefaultSectionSize(height)
        self.verticalScrollBar().setSingleStep(height // 3)
