"""The rows of the list. It holds only ids, and loads a page of rows when one is first shown."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt

from triage.actions import browsing
from triage.actions.browsing import Listing
from triage.engine.categories.snapshot import CategoryStatus
from triage.engine.snapshot import MessageStatus
from triage.errors import TriageError
from triage.ui import phrases
from triage.ui.session import Session
from triage.ui.widgets.id_list import IdModel
from triage.ui.widgets.painting import Index

_MOST_KEPT = 4000


class ListingCache:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._listings: dict[int, Listing | None] = {}

    def get(self, message_id: int, page: Callable[[], list[int]]) -> Listing | None:
        """Return None for a message that has just been removed. A miss loads the whole page around it."""
        if message_id not in self._listings:
            if len(self._listings) > _MOST_KEPT:
                self._listings.clear()
            self._listings |= dict.fromkeys(ids := page())
            try:
                self._listings |= browsing.listings(self._session.engine, ids)
            except TriageError as error:
                self._session.failed.emit(str(error))
        return self._listings[message_id]


class MessageModel(IdModel):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._listings = session, ListingCache(session)

    def entry(self, row: int) -> tuple[Listing, MessageStatus] | None:
        message_id = int(self.ids[row])
        listing = self._listings.get(message_id, lambda: self.page_around(row).tolist())
        status = self._session.snapshot.status_of(message_id)
        return (listing, status) if listing and status else None

    def category(self, row: int) -> CategoryStatus | None:
        return self._session.snapshot.categories.status_of(int(self.ids[row]))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole and index.isValid() and (entry := self.entry(index.row())):
            listing, status = entry
            category = (found := self.category(index.row())) and found.sorted_into and found.sorted_into.name
            return ", ".join(filter(None, (phrases.headline(status), category, listing.sender, phrases.gist(listing))))
        return None
