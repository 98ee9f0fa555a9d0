"""The pages and views with their counts, and the sources."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from triage.actions.browsing import View
from triage.ui import destinations, phrases, theme
from triage.ui.destinations import Destination
from triage.ui.menus import Actions
from triage.ui.session import Session
from triage.ui.widgets import icons, painting
from triage.ui.widgets.basic import Button, column, popup_menu
from triage.ui.widgets.painting import Index

_GAP = Destination("")


class _Painter(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, option.fontMetrics.height() + 12 if self._sidebar.destinations[index.row()].name else 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        destination, colours = self._sidebar.destinations[index.row()], theme.current.colours
        room, line = option.rect.adjusted(10, 0, -10, 0), option.fontMetrics.height()
        painter.save()
        if destination.icon:
            painting.row_background(painter, option, option.rect.adjusted(0, 1, 0, -1))
            tones = {"spam": colours.spam, "ham": colours.ham, "unsure": colours.unsure}
            tones |= dict.fromkeys(("review", "clean", "new"), colours.accent)
            if room.width() > 7 * line:  # else the name needs the room
                glyph = QRect(room.left(), room.center().y() - line // 2 + 1, line, line)
                icon = "spam" if destination.problem else destination.icon
                icons.paint(painter, icon, destination.colour or tones.get(icon, colours.quiet), glyph)
                room.setLeft(glyph.right() + 10)
            count = f"{destination.count:,}" if destination.count else ""
            taken = painting.write(painter, room, count, colours.quiet, theme.font(0.92), painting.RIGHT)
            colour = colours.spam if destination.problem else colours.text
            painting.write(painter, room.adjusted(0, 0, -taken - 4, 0), destination.name, colour, theme.font())
        else:
            heading = theme.font(0.85, bold=True)
            painting.write(painter, room.adjusted(0, 9, 0, 0), destination.name, colours.quiet, heading)
        painter.restore()


class _List(QListWidget):
    def focusInEvent(self, event: QFocusEvent) -> None:
        """Where no row is current, the base class would choose the first, and so leave the page."""
        self.viewport().update()


class Sidebar(QFrame):
    chosen = Signal(object)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session, self._actions = session, actions
        self.destinations: list[Destination] = []
        self._left = destinations.ALL
        # Features add their own rows here, and call `update_rows` when those change.
        self.more_views: Callable[[], list[Destination]] = list
        self.sections: dict[str, Callable[[], list[Destination]]] = {}
        self.describe_source: Callable[[Destination], Destination] = lambda source: source
        self.list = _List()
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
        for signal in (session.sources_changed, session.changed, theme.current.changed):
            signal.connect(self.update_rows)
        self.update_rows()

    @property
    def current(self) -> Destination | None:
        return self.destinations[row] if (row := self.list.currentRow()) >= 0 else None

    def choose(self, destination: Destination) -> None:
        """Go to a destination, whether or not it has a row."""
        if destination in self.destinations:
            self.list.setCurrentRow(self.destinations.index(destination))
        else:
            self._left = self.current or self._left
            self.list.setCurrentRow(-1)
            self.chosen.emit(destination)

    def go_back(self) -> None:
        """Return from a list that has no row here."""
        self.choose(self._left if self._left in self.destinations else destinations.ALL)

    def update_rows(self) -> None:
        earlier, current = self.destinations, self.current
        self.destinations = self._rows(current)
        if self.destinations != earlier:
            self.list.blockSignals(True)
            self.list.clear()
            for destination in self.destinations:
                item = QListWidgetItem(self.list)
                if not destination.icon:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.setCurrentRow(self.destinations.index(current) if current in self.destinations else -1)
            self.list.blockSignals(False)
            if current and current not in self.destinations:
                self.choose(destinations.ALL)
        for row, destination in enumerate(self.destinations):
            parts = destination.name, destination.count and f"{destination.count:,}", destination.problem
            self.list.item(row).setData(Qt.ItemDataRole.AccessibleTextRole, ", ".join(map(str, filter(None, parts))))
            self.list.item(row).setToolTip(phrases.tooltip(destination.problem or destination.name))
        metrics = QFontMetrics(theme.font())
        widths = (metrics.horizontalAdvance(f"{one.name} {one.count:,}") for one in self._counted(destinations.FIXED))
        self.list.setMinimumWidth(max(widths) + 36)
        self.list.viewport().update()

    def _rows(self, current: Destination | None) -> list[Destination]:
        views = [
            one for one in self._counted(destinations.VIEWS) if one.count or one != destinations.NEW or one == current
        ]
        rows = [*destinations.STEPS, _GAP, *views, *self.more_views(), _GAP, *self._counted(destinations.TOOLS)]
        for title, section in (self.sections | {"Sources": self._sources}).items():
            rows += [Destination(title), *members] if (members := section()) else []
        return rows

    def _counted(self, some: list[Destination]) -> list[Destination]:
        return [replace(one, count=self._session.counts[one.view]) if one.view else one for one in some]

    def _sources(self) -> list[Destination]:
        return [
            self.describe_source(Destination(phrases.visible(one.name), "source", "", View.ALL, one.id, count=one.size))
            for one in self._session.sources
        ]

    def _offer_commands(self, point: QPoint) -> None:
        if self.current and self.current.view:
            commands = self._actions.export_view, self._actions.remove_source
            popup_menu(self, commands, self.list.viewport().mapToGlobal(point))
