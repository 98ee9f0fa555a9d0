"""A long list of two-line rows. Its selection and scroll position go by id, so they hold still when rows change."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractListModel, QItemSelection, QItemSelectionModel, QModelIndex, QObject, QRect, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from triage.actions.browsing import Ids
from triage.ui import theme
from triage.ui.widgets import painting
from triage.ui.widgets.painting import Index
from triage.ui.widgets.search_field import ENTER_KEYS

_PADDING, _PAGE = 8, 40


def text_lines(painter: QPainter, option: QStyleOptionViewItem) -> tuple[QRect, QRect]:
    """Paint a row's background, and return the room for its two lines."""
    painting.row_background(painter, option, option.rect.adjusted(6, 1, -2, -1))
    top = option.rect.adjusted(14, _PADDING, -11, 0)
    top.setHeight((option.rect.height() - 2 * _PADDING) // 2)
    return top, top.translated(0, top.height())


class IdModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ids: Ids = np.zeros(0, np.int64)

    def set_ids(self, ids: Ids) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def rows_of(self, ids: Ids | Sequence[int]) -> Ids:
        return np.flatnonzero(self.ids == ids[0] if len(ids) == 1 else np.isin(self.ids, ids))

    def page_around(self, row: int) -> Ids:
        return self.ids[max(row - _PAGE // 4, 0) : row + _PAGE]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.ids)


class IdList(QTableView):
    """A table with one column, since a QListView would lay out every row of a million."""

    selection_changed = Signal()
    opened = Signal()

    def __init__(self, rows: IdModel, painter: QStyledItemDelegate, name: str) -> None:
        super().__init__()
        self.rows = rows
        self._restoring = False
        self.setModel(self.rows)
        self.setItemDelegate(painter)
        self.setAccessibleName(name)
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
        self.doubleClicked.connect(self.opened)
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

    def go_to_next(self) -> bool:
        """Select the row after the selection, and say whether there was one."""
        rows = self.selected_rows()
        if has_next := bool(len(rows) and rows[-1] + 1 < len(self.rows.ids)):
            self.go_to(int(rows[-1]) + 1)
        return has_next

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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.opened.emit() if event.key() in ENTER_KEYS else super().keyPressEvent(event)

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
