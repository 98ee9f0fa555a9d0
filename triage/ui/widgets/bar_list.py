"""A short list of names, each with a bar and a figure."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from triage.ui import phrases, theme
from triage.ui.widgets import painting
from triage.ui.widgets.painting import Index

_ROW_PADDING = 6


class Bar(NamedTuple):
    name: str
    figure: str
    share: float = 0  # of the longest bar; its sign chooses the colour
    value: object = None  # given to `chosen`, if the row can be opened
    is_minor: bool = False
    colour: str | None = None  # in place of those of spam and ham


class _Bars(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.bars: Sequence[Bar] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.bars)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{self.bars[index.row()].name}, {self.bars[index.row()].figure}"
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, bars: _Bars) -> None:
        super().__init__(bars)
        self._bars = bars

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, option.fontMetrics.height() + _ROW_PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        bar, colours, font = self._bars.bars[index.row()], theme.current.colours, theme.font()
        rect: QRect = option.rect.adjusted(0, 1, 0, -1)
        painter.save()
        if bar.value is not None:
            painting.row_background(painter, option, rect)
        if bar.share:
            figures = max(option.fontMetrics.horizontalAdvance(one.figure) for one in self._bars.bars) + 14
            length = QRect(rect)
            length.setWidth(max(round((rect.width() - figures) * abs(bar.share)), 3))
            painting.rounded(painter, length, theme.wash(bar.colour or colours.toward(bar.share), 0.2), 4)
        rect.adjust(7, 0, -7, 0)
        taken = painting.write(painter, rect, bar.figure, colours.quiet, font, painting.RIGHT)
        colour = colours.quiet if bar.is_minor else colours.text
        painting.write(painter, rect.adjusted(0, 0, -taken - 8, 0), phrases.visible(bar.name[:200]), colour, font)
        painter.restore()


class BarList(QListView):
    """As tall as its rows. A click, Enter or Space opens one."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._bars = _Bars(self)
        self.setModel(self._bars)
        self.setItemDelegate(_Painter(self._bars))
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._open)

    @property
    def bars(self) -> Sequence[Bar]:
        return self._bars.bars

    def show_bars(self, bars: Sequence[Bar]) -> None:
        if bars != self._bars.bars:
            self._bars.beginResetModel()
            self._bars.bars = bars
            self._bars.endResetModel()
            self.doItemsLayout()  # now, or the old bars would stand beside the next message for a frame
            self.updateGeometry()

    def row_height(self) -> int:
        return self.fontMetrics().height() + _ROW_PADDING

    def sizeHint(self) -> QSize:
        return QSize(100, len(self.bars) * self.row_height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and (value := self.bars[index.row()].value) is not None:
            self.chosen.emit(value)
