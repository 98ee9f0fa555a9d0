"""Coming back: notice the files that have grown, and say what new messages brought."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from triage.actions import importing, visits
from triage.actions.browsing import Ids
from triage.actions.housekeeping import Source
from triage.actions.review.review_session import new_and_unsure
from triage.actions.wording import counted, listed
from triage.engine.snapshot import Snapshot
from triage.ui import destinations
from triage.ui.destinations import Destination
from triage.ui.session import Session
from triage.ui.window.banners import Banners
from triage.ui.window.transfers import Transfers

_GROWN, _NEWS, _SAMPLES = "grown", "news", "samples"


class Arrivals(QObject):
    def __init__(
        self, session: Session, banners: Banners, transfers: Transfers, go_to: Callable[[Destination], None]
    ) -> None:
        super().__init__(banners)
        self._session, self._banners, self._transfers, self._go_to = session, banners, transfers, go_to
        self._last_fresh: Snapshot | None = None
        self._moved: Ids = np.zeros(0, np.int64)  # older messages whose verdict the last arrivals changed
        self._wants_news = True
        self._had_only_samples = False
        transfers.started.connect(self._expect_messages)
        banners.dismissed.connect(self._note_dismissal)
        session.changed.connect(self._tell_news)
        session.sources_changed.connect(self._offer_to_drop_samples)
        session.worker().run(partial(importing.changed_sources, session.engine), self._offer_refresh)

    def end_visit(self) -> None:
        table = self._session.snapshot.table
        if (last_id := int(table.ids.max(initial=0))) > table.last_seen_id:
            self._session.change(partial(visits.mark_seen, self._session.engine, last_id))

    def note_navigation(self) -> None:
        """Once the user has moved on, the news has been read, and the pages need its room."""
        if self._banners.shows(_NEWS):
            self._banners.withdraw(_NEWS)
            self._note_dismissal(_NEWS)

    def _offer_refresh(self, changed: list[Source]) -> None:
        if changed:
            names = listed([source.name for source in changed]) if len(changed) < 3 else counted(len(changed), "source")
            text = f"{names} {'has' if len(changed) == 1 else 'have'} changed since your last visit."
            self._banners.offer(_GROWN, text, {"Refresh (F5)": self._transfers.refresh})

    def _expect_messages(self, is_refresh: bool) -> None:
        self._wants_news = True
        if is_refresh:
            self._banners.withdraw(_GROWN)
        if not (visits.has_seen_any(self._session.snapshot.table) or self._had_only_samples):
            self.end_visit()  # so that a second import is new, even on a first visit

    def _note_dismissal(self, name: str) -> None:
        if name == _NEWS:
            self._wants_news, self._moved = False, self._moved[:0]

    def _tell_news(self) -> None:
        snapshot, earlier = self._session.snapshot, self._last_fresh
        if not snapshot.is_fresh:
            return
        self._last_fresh = snapshot
        if earlier and snapshot.table.ids.max(initial=0) > earlier.table.ids.max(initial=0):
            moved = snapshot.moved_since(earlier, [])
            self._moved = moved[moved <= snapshot.table.last_seen_id]  # the user never saw the others' verdicts
        choices: dict[str, Callable[[], object]] = {}
        if text := visits.summary(snapshot):
            if len(new_and_unsure(snapshot)):
                choices["Review"] = partial(self._go_to, destinations.REVIEW)
            choices["Show new"] = partial(self._go_to, destinations.NEW)
        if len(moved := snapshot.table.ids[snapshot.table.rows(self._moved)]):
            text = f"{text} {counted(len(moved), 'older message')} changed verdict.".strip()
            choices["Show changed"] = partial(self._go_to, destinations.chosen_messages("Changed verdict", moved))
        if text and self._wants_news:
            self._banners.offer(_NEWS, text, choices)
        else:
            self._banners.withdraw(_NEWS)

    def _offer_to_drop_samples(self) -> None:
        sources = self._session.sources
        samples = next((source for source in sources if source.path == importing.SAMPLES_PATH), None)
        if samples is None:
            self._banners.withdraw(_SAMPLES)
        elif self._had_only_samples and len(sources) > 1:
            text = "The sample messages are still here, and the filter learns from them."
            self._banners.offer(_SAMPLES, text, {"Remove the samples": partial(self._transfers.remove_now, samples.id)})
        self._had_only_samples = samples is not None and len(sources) == 1
