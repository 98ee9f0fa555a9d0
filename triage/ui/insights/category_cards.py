"""The cards in Insights: which categories are mistaken for which, and the words of each."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QFormLayout, QHeaderView, QTableView, QWidget

from triage.actions.categories import insights
from triage.actions.categories.editing import Category
from triage.actions.categories.insights import Confusion
from triage.message import Kind
from triage.ui import phrases, theme
from triage.ui.insights.card import Card
from triage.ui.session import Session
from triage.ui.widgets import chips
from triage.ui.widgets.basic import Line, Text, column
from triage.ui.widgets.painting import Index
from triage.ui.widgets.search_field import ENTER_KEYS

_Role = Qt.ItemDataRole
_MOST_ROWS, _LONGEST_HEADING = 16, 24
_MOST_NAMED_COLUMNS = 10  # more are too narrow for names, and are numbered
_BARE_HEADERS = "QHeaderView, QHeaderView::section, QTableCornerButton::section { background: transparent; border: 0; }"
_TOO_FEW = "Too few messages are filed. It takes about five in each of two categories."


def _heading(category: Category) -> str:
    return phrases.visible(chips.shortened(category.name, _LONGEST_HEADING))


class _Cells(QAbstractTableModel):
    def __init__(self, confusion: Confusion, parent: QObject) -> None:
        super().__init__(parent)
        self.confusion, self._counts = confusion, confusion.counts

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._counts)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self.rowCount(parent)

    def title(self, index: Index) -> str:
        filed, guessed = (self.confusion.categories[one].name for one in (index.row(), index.column()))
        return phrases.visible(f"Filed under {filed}, guessed {guessed}")

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        count, colours = int(self._counts[index.row(), index.column()]), theme.current.colours
        if role == _Role.BackgroundRole and count:
            share = count / self._counts[index.row()].sum()
            return theme.wash(colours.accent if index.row() == index.column() else colours.unsure, 0.1 + 0.4 * share)
        roles: dict[int, object] = {
            _Role.DisplayRole: f"{count:,}" if count else "·",
            _Role.ForegroundRole: QColor(colours.text if count else colours.faint),
            _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
            _Role.ToolTipRole: phrases.tooltip(self.title(index)),
            _Role.AccessibleTextRole: f"{self.title(index)}: {count:,}",
        }
        return roles.get(role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        category = self.confusion.categories[section]
        if role == _Role.DisplayRole:
            if len(self._counts) <= _MOST_NAMED_COLUMNS:
                return _heading(category)
            return str(section + 1) + f"  {_heading(category)}" * (orientation is Qt.Orientation.Vertical)
        return phrases.tooltip(category.name) if role == _Role.ToolTipRole else None


class Matrix(QTableView):
    messages_chosen = Signal(object, str)

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.cells: _Cells | None = None
        self.setAccessibleName("Filed categories against guessed ones")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setStyleSheet(_BARE_HEADERS)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
        self.setCornerButtonEnabled(False)
        self.clicked.connect(self._open)

    def show_confusion(self, confusion: Confusion) -> None:
        earlier, self.cells, line = self.cells, _Cells(confusion, self), self.fontMetrics().height()
        self.setModel(self.cells)
        if earlier:
            earlier.deleteLater()
        self.horizontalHeader().setMinimumSectionSize(5 * line // 2)
        self.verticalHeader().setDefaultSectionSize(line + 10)
        self.setFixedHeight((min(len(confusion.categories), _MOST_ROWS) + 1) * (line + 10) + 12)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._open(self.currentIndex()) if event.key() in ENTER_KEYS else super().keyPressEvent(event)

    def _open(self, index: QModelIndex) -> None:
        if self.cells and index.isValid() and len(ids := self.cells.confusion.ids_in(index.row(), index.column())):
            self.messages_chosen.emit(ids, self.cells.title(index))


class CategoryCards(QWidget):
    """They are hidden from someone who has no categories."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._worker = session, session.worker()
        self._shown: object = None
        self.matrix, self.summary = Matrix(), Text(role="note")
        caption = (
            "Each row holds messages that you filed, and each column Triage's best guess for them, had they not been "
            "filed. Choose a number to see its messages."
        )
        self.confusion = Card("Categories, right and wrong", caption, self.matrix, self.summary)
        self.word_rows = QFormLayout(horizontalSpacing=18, verticalSpacing=6)
        self.words = Card("Words of each category", "Those that most set it apart from the others.", self.word_rows)
        self.setLayout(column(self.confusion, self.words, spacing=14))
        self.hide()

    def show_kind(self, kind: Kind) -> None:
        snapshot = self._session.snapshot.categories
        self.setHidden(not snapshot.by_id)
        if snapshot.result and kind not in snapshot.result.models:  # then only the other kind has been filed
            (kind,) = snapshot.result.models
        wanted = kind, snapshot.table.revision.categories, snapshot.table.revision.messages
        if snapshot.by_id and snapshot.is_fresh and wanted != self._shown:
            self._shown = wanted
            self._show_confusion(insights.confusion(snapshot, kind), kind)
            work = partial(insights.words_by_category, self._session.engine, snapshot, kind)
            self._worker.run_latest(work, self._show_words)

    def _show_confusion(self, confusion: Confusion | None, kind: Kind) -> None:
        self.confusion.say_instead(None if confusion else _TOO_FEW)
        if confusion:
            self.matrix.show_confusion(confusion)
            self.summary.setText(f"{phrases.KINDS[kind]}: {phrases.visible(confusion.summary())}")

    def _show_words(self, words: dict[Category, list[str]]) -> None:
        while self.word_rows.rowCount():
            self.word_rows.removeRow(0)
        for category, some in words.items():
            name = Line(_heading(category), "strong")
            name.colour = chips.colour_of(category)
            self.word_rows.addRow(name, Text(phrases.visible(", ".join(some)) or "None stands out yet."))
        self.words.say_instead(None if words else _TOO_FEW)
