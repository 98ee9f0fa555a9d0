"""The list of senders, domains or mailing lists."""

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from triage.actions.browsing import Listing
from triage.actions.senders import Sender, SenderTable
from triage.actions.wording import counted
from triage.message import Verdict
from triage.ui import phrases, theme
from triage.ui.browse.message_model import ListingCache
from triage.ui.session import Session
from triage.ui.widgets import painting
from triage.ui.widgets.id_list import IdModel, text_lines
from triage.ui.widgets.painting import Index


def name_of(sender: Sender, latest: Listing | None) -> str:
    if sender.is_one_address and latest and latest.sender:
        return phrases.sender_name(latest.sender)
    return phrases.visible(sender.address)


def spam_share(sender: Sender) -> str:
    if sender.spam == sender.size:
        return "all spam"
    if sender.unsure == sender.size:
        return "unsure"
    return f"{min(max(sender.spam / sender.size, 0.01), 0.99):.0%} spam" if sender.spam else "no spam"


class SenderModel(IdModel):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.senders: SenderTable | None = None
        self._listings = ListingCache(session)

    def entry(self, row: int) -> tuple[Sender, Listing | None] | None:
        """Return a group and its latest message."""
        if (senders := self.senders) is None:
            return None
        sender = senders.sender(int(self.ids[row]))
        nearby = self.page_around(row)
        return sender, self._listings.get(sender.latest_id, lambda: [senders.sender(one).latest_id for one in nearby])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole and index.isValid() and (entry := self.entry(index.row())):
            return f"{name_of(*entry)}, {counted(entry[0].size, 'message')}, {spam_share(entry[0])}"
        return None


class SenderPainter(QStyledItemDelegate):
    def __init__(self, rows: SenderModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := self._rows.entry(index.row())):
            return
        sender, latest = entry
        colours, small = theme.current.colours, theme.font(0.88)
        painter.save()
        top, bottom = text_lines(painter, option)
        line = top.height()
        if top.width() > 16 * line:  # else the name needs the room
            bar = QRect(top.right() - 5 * line, top.center().y() - 2, 5 * line, 6)
            _paint_shares(painter, bar, sender)
            below = QRect(bar.left(), bottom.top(), bar.width(), line)
            painting.write(painter, below, spam_share(sender), colours.quiet, small, painting.RIGHT)
            for rect in (top, bottom):
                rect.setRight(bar.left() - 12)
            corner = phrases.short_date(latest.date) if latest else ""
        else:
            corner = spam_share(sender)
        taken = painting.write(painter, top, f"{sender.size:,}", colours.text, theme.font(), painting.RIGHT)
        name = name_of(sender, latest)
        painting.write(painter, top.adjusted(0, 0, -taken - 8, 0), name, colours.text, theme.font(bold=True))
        taken = painting.write(painter, bottom, corner, colours.quiet, small, painting.RIGHT)
        bottom.adjust(0, 0, -taken - 8, 0)
        if sender.rule:
            colour = colours.of(Verdict(sender.rule))
            bottom.adjust(painting.write(painter, bottom, f"Always {sender.rule}", colour, theme.font()) + 8, 0, 0, 0)
        about = sender.address if name.casefold() != sender.address else phrases.gist(latest) if latest else ""
        painting.write(painter, bottom, phrases.visible(about), colours.quiet, theme.font())
        painter.restore()


def _paint_shares(painter: QPainter, bar: QRect, sender: Sender) -> None:
    """Draw spam, unsure and ham side by side, as three bars on top of each other."""
    colours = theme.current.colours
    for colour, count in (
        (colours.ham, sender.size),
        (colours.unsure, sender.size - sender.ham),
        (colours.spam, sender.spam),
    ):
        if count:
            width = max(round(bar.width() * count / sender.size), bar.height())
            painting.rounded(painter, QRect(bar.left(), bar.top(), width, bar.height()), colour, 3)
