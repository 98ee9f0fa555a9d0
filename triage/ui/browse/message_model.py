"""The rows of the list. It holds only ids, and loads a page of rows when one is first shown."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from triage.actions import browsing
from triage.actions.browsing import Ids, Listing
from triage.engine.snapshot import MessageStatus
from triage.errors import TriageError
from triage.ui import phrases
from triage.ui.session import Session
from triage.ui.widgets.painting import Index

_PAGE, _MOST_KEPT = 40, 4000


class MessageModel(QAbstractListModel):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._listings: dict[int, Listing | None] = {}
        self.ids: Ids = np.zeros(0, np.int64)

    def set_ids(self, ids: Ids) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def rows_of(self, ids: Ids | Sequence[int]) -> Ids:
        return np.flatnonzero(self.ids == ids[0] if len(ids) == 1 else np.isin(self.ids, ids))

    def entry(self, row: int) -> tuple[Listing, MessageStatus] | None:
        """Return None for a message that has just been removed."""
        message_id = int(self.ids[row])
        if message_id not in self._listings:
            if len(self._listings) > _MOST_KEPT:
                self._listings.clear()
            page = self.ids[max(row - _PAGE // 4, 0) : row + _PAGE]
            self._listings |= dict.fromkeys(page.tolist())
            try:
                self._listings |= browsing.listings(self._session.engine, page)
            except TriageError as error:
                self._session.failed.emit(str(error))
        listing, status = self._listings[message_id], self._session.snapshot.status_of(message_id)
        return (listing, status) if listing and status else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole and index.isValid() and (entry := self.entry(index.row())):
            listing, status = entry
            return ", ".join(filter(None, (phrases.headline(status), listing.sender, phrases.gist(listing))))
        return None
