"""A table of mails with where each goes, and a tick for those that are to be moved."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from triage.actions.accounts.folders import Role
from triage.actions.accounts.planning import Step
from triage.actions.browsing import Listing
from triage.ui import phrases, theme

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_SENDER, _SUBJECT, _DATE, _TARGET, _NOTE = range(5)


class StepRow(NamedTuple):
    step: Step
    listing: Listing
    note: str
    can_tick: bool = True


class _Steps(QAbstractTableModel):
    def __init__(self, parent: QTableView, headings: Sequence[str]) -> None:
        super().__init__(parent)
        self._headings = headings
        self.rows: Sequence[StepRow] = []
        self.ticked: set[int] = set()

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return (
            self._headings[section] if role == _Role.DisplayRole and orientation is Qt.Orientation.Horizontal else None
        )

    def flags(self, index: _Index) -> Qt.ItemFlag:
        can_tick = index.column() == _SENDER and self.rows[index.row()].can_tick
        return super().flags(index) | (Qt.ItemFlag.ItemIsUserCheckable if can_tick else Qt.ItemFlag.NoItemFlags)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        row, column = self.rows[index.row()], index.column()
        if role == _Role.DisplayRole:
            return _cell(row, column)
        if role == _Role.CheckStateRole and column == _SENDER:
            return Qt.CheckState.Checked if index.row() in self.ticked else Qt.CheckState.Unchecked
        if role == _Role.ForegroundRole:
            colours = theme.current.colours
            if index.row() not in self.ticked or column in (_DATE, _NOTE):
                return QColor(colours.quiet)
            if column == _TARGET:
                return QColor(colours.spam if row.step.target.role is Role.JUNK else colours.ham)
        return None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.tick([index.row()], Qt.CheckState(value) is Qt.CheckState.Checked)
        return True

    def tick(self, numbers: Sequence[int], is_ticked: bool) -> None:
        chosen = {number for number in numbers if self.rows[number].can_tick}
        self.ticked = self.ticked | chosen if is_ticked else self.ticked - chosen
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, _NOTE))


class StepTable(QTableView):
    ticks_changed = Signal()

    def __init__(self, name: str, target_heading: str, note_heading: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._steps = _Steps(self, ("Sender", "Subject", "Date", target_heading, note_heading))
        self.setModel(self._steps)
        self.setProperty("role", "framed")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header, line = self.horizontalHeader(), self.fontMetrics().height()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionResizeMode(_SUBJECT, QHeaderView.ResizeMode.Stretch)
        for column, width in ((_SENDER, 11), (_DATE, 6), (_TARGET, 6), (_NOTE, 8)):
            header.resizeSection(column, width * line)
        self._steps.dataChanged.connect(self.ticks_changed)

    @property
    def rows(self) -> Sequence[StepRow]:
        return self._steps.rows

    @property
    def ticked(self) -> list[Step]:
        return [self.rows[number].step for number in sorted(self._steps.ticked)]

    def show_rows(self, rows: Sequence[StepRow]) -> None:
        self._steps.beginResetModel()
        self._steps.rows, self._steps.ticked = rows, {number for number, row in enumerate(rows) if row.can_tick}
        self._steps.endResetModel()
        self.ticks_changed.emit()

    def tick_all(self, is_ticked: bool) -> None:
        self._steps.tick(range(len(self.rows)), is_ticked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (number := self.currentIndex().row()) >= 0:
            self._steps.tick([number], number not in self._steps.ticked)  # in whichever column
        else:
            super().keyPressEvent(event)


def _cell(row: StepRow, column: int) -> str:
    if column == _SENDER:
        return phrases.sender_name(row.listing.sender or "")
    if column == _SUBJECT:
        return phrases.gist(row.listing)
    if column == _DATE:
        return phrases.short_date(row.listing.date)
    if column == _TARGET:
        return "Inbox" if row.step.target.role is Role.INBOX else phrases.visible(row.step.target.name)
    return row.note
