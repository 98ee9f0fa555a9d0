"""The views with their counts, and the sources."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from triage.actions.browsing import View
from triage.ui import phrases, theme
from triage.ui.menus import Actions
from triage.ui.session import Session
from triage.ui.widgets import icons, painting
from triage.ui.widgets.basic import Button, column
from triage.ui.widgets.painting import Index


class Destination(NamedTuple):
    name: str
    icon: str = ""  # none for a heading
    view: View | None = None
    source_id: int | None = None


REVIEW, INSIGHTS, ALL = (
    Destination("Review", "review"),
    Destination("Insights", "insights"),
    Destination("All", "all", View.ALL),
)
DESTINATIONS = [
    REVIEW,
    Destination("Unsure", "unsure", View.UNSURE),
    Destination("Spam", "spam", View.SPAM),
    Destination("Ham", "ham", View.HAM),
    ALL,
    Destination("Check labels", "suspects", View.SUSPECTS),
    INSIGHTS,
]


class _Painter(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, option.fontMetrics.height() + 13)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        destination, colours, line = (
            self._sidebar.destinations[index.row()],
            theme.current.colours,
            option.fontMetrics.height(),
        )
        room: QRect = option.rect.adjusted(10, 0, -10, 0)
        painter.save()
        if destination.icon:
            painting.row_background(painter, option, option.rect.adjusted(0, 1, 0, -1))
            tones = {"spam": colours.spam, "ham": colours.ham, "unsure": colours.unsure, "review": colours.accent}
            if room.width() > 7 * line:  # else the name needs the room
                glyph = QRect(room.left(), room.center().y() - line // 2 + 1, line, line)
                icons.paint(painter, destination.icon, tones.get(destination.icon, colours.quiet), glyph)
                room.setLeft(glyph.right() + 10)
            count = self._sidebar.count(destination)
            taken = painting.write(
                painter, room, f"{count:,}" if count else "", colours.quiet, theme.font(0.92), painting.RIGHT
            )
            painting.write(painter, room.adjusted(0, 0, -taken - 4, 0), destination.name, colours.text, theme.font())
        else:
            painting.write(
                painter, room.adjusted(0, 9, 0, 0), destination.name, colours.quiet, theme.font(0.85, bold=True)
            )
        painter.restore()


class Sidebar(QFrame):
    chosen = Signal(object)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session, self._actions = session, actions
        self.destinations: list[Destination] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Views and sources")
        self.list.setItemDelegate(_Painter(self))
        self.list.setMouseTracking(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_commands)
        self.list.currentRowChanged.connect(lambda row: self.chosen.emit(self.current) if self.current else None)
        add = Button("Import…", actions.import_files.trigger, icon="import")
        self.setLayout(column(self.list, add, margins=(8, 8, 8, 10)))
        session.sources_changed.connect(self._list_destinations)
        session.changed.connect(self._show_counts)
        self._list_destinations()

    @property
    def current(self) -> Destination | None:
        return self.destinations[row] if (row := self.list.currentRow()) >= 0 else None

    def choose(self, destination: Destination | None) -> None:
        self.list.setCurrentRow(self.destinations.index(destination) if destination else -1)

    def count(self, destination: Destination) -> int:
        if destination.source_id is not None:
            return next((source.size for source in self._session.sources if source.id == destination.source_id), 0)
        return self._session.counts[destination.view] if destination.view else 0

    def _list_destinations(self) -> None:
        sources = [Destination(phrases.visible(one.name), "source", View.ALL, one.id) for one in self._session.sources]
        destinations, current = [*DESTINATIONS, *([Destination("Sources")] if sources else []), *sources], self.current
        if destinations != self.destinations:
            self.list.blockSignals(True)
            self.list.clear()
            self.destinations = destinations
            for destination in destinations:
                item = QListWidgetItem(self.list)
                if not destination.icon:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.choose(current if current in destinations else None)
            self.list.blockSignals(False)
            if current and current not in destinations:
                self.choose(ALL)
        self._show_counts()

    def _show_counts(self) -> None:
        for row, destination in enumerate(self.destinations):
            said = f"{destination.name}, {self.count(destination):,}" if self.count(destination) else destination.name
            self.list.item(row).setData(Qt.ItemDataRole.AccessibleTextRole, said)
        self.list.viewport().update()

    def _offer_commands(self, point: QPoint) -> None:
        if self.current and self.current.view:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(
                [one for one in (self._actions.export_view, self._actions.remove_source) if one.isEnabled()]
            )
            menu.popup(self.list.viewport().mapToGlobal(point))
