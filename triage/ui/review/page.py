"""One question at a time, large, with a strip that shows what the answers are achieving."""

import numpy as np
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from triage.actions.browsing import Ids, View
from triage.actions.review import review_session
from triage.message import Label
from triage.ui import destinations
from triage.ui.menus import Actions
from triage.ui.message_page import ReaderPage
from triage.ui.reader.reader import Reader
from triage.ui.review.progress_strip import ProgressStrip
from triage.ui.session import Session
from triage.ui.widgets.basic import (
    STRETCH,
    ActionButton,
    Button,
    Line,
    MenuButton,
    Placeholder,
    Text,
    column,
    filling,
    panel,
    row,
    rule,
)


class ReviewPage(ReaderPage):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._review_session = session, session.review_session
        self.advice = Text()
        self.clean_up = Button("Clean up", actions.destinations[destinations.CLEAN_UP].trigger, "primary", "clean")
        self.clean_up.setToolTip(destinations.CLEAN_UP.key)
        self._ending = panel(filling(row(self.advice, self.clean_up, margins=(12, 6, 6, 6)), self.advice), "note")
        self.strip = ProgressStrip("labelled by you", "unsure", self._ending)

        self.copies = Line(role="quiet")
        self.reader = Reader(
            session, "review", self.copies, MenuButton("More commands", "more", actions.message_menu), scale=1.4
        )
        self.reader.shown.connect(self._show_copies)
        self.done = Placeholder()
        self._middle = QStackedWidget()
        self._middle.addWidget(self.done)
        self._middle.addWidget(self.reader)
        keys = row(
            ActionButton(actions.back, "Back", icon="back"),
            STRETCH,
            ActionButton(actions.spam, "Spam", "spam", "spam", large=True),
            ActionButton(actions.ham, "Ham", "ham", "ham", large=True),
            STRETCH,
            ActionButton(actions.skip, "Skip", icon="skip"),
            margins=(20, 9, 20, 9),
        )
        self._keys = panel(keys)
        self._keys.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # see resizeEvent
        self.setLayout(column(self.strip, self._middle, rule(), self._keys, spacing=0))
        self.first_focus = self.reader.text
        session.asking.connect(self._show_question)
        session.changed.connect(self._show_progress)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for button in self._keys.findChildren(ActionButton):
            button.set_compact(self.width() < 50 * self.fontMetrics().horizontalAdvance("n"))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._review_session.resume(self._session.snapshot)
            self._session.refresh()
        self._show_question()

    def hideEvent(self, event: object) -> None:
        self.reader.open(None)

    def targets(self) -> Ids:
        return np.array([] if self._review_session.current is None else [self._review_session.current], np.int64)

    def move_on(self, given: Label | None) -> None:
        if given:
            self._review_session.answer(given, self._session.snapshot)
        else:
            self._review_session.skip(self._session.snapshot)
            self._session.refresh()  # for more questions
        self._show_question()

    def go_back(self) -> None:
        self._review_session.go_back()
        self._show_question()

    def can_go_back(self) -> bool:
        return self._review_session.can_go_back

    def _show_question(self) -> None:
        if not self.isVisible():
            return
        snapshot, current = self._session.snapshot, self._review_session.current
        self.reader.open(current, next(iter(self._review_session.waiting(snapshot)), None))
        self._middle.setCurrentWidget(self.done if current is None else self.reader)
        if np.any((snapshot.table.labels == 0) & ~snapshot.table.mask(self._review_session.skipped)):
            self.done.say("Choosing a question…")
        else:
            self.done.say(
                "Nothing left to ask",
                "Every message has a label, or was skipped. Come back to Review to see those again.",
            )
        self._show_progress()
        self.targets_changed.emit()

    def _show_progress(self) -> None:
        table, counts = self._session.snapshot.table, self._session.counts
        given = int(np.count_nonzero(table.is_user_label & (table.labels != 0)))
        self.strip.show_progress(given, counts[View.UNSURE], counts[View.ALL], self._review_session)
        advice = self._advice()
        self.advice.setText(advice)
        self._ending.setHidden(not advice)

    def _advice(self) -> str:
        snapshot, unsure = self._session.snapshot, self._session.counts[View.UNSURE]
        if self._session.counts[View.NEW] and not len(review_session.new_and_unsure(snapshot)) and snapshot.is_fresh:
            return "Everything new is sorted. You can stop here."
        if self._review_session.has_stopped_paying(snapshot) or snapshot.table.labels.all():
            return (
                "More answers would change little. You can stop here."
                if unsure
                else "Everything is sorted. You can stop here."
            )
        return ""

    def _show_copies(self) -> None:
        count = len(self.reader.details.near_copies) if self.reader.details else 0
        copies, them = (f"{count:,} near-copies", "them") if count > 1 else ("1 near-copy", "it")
        self.copies.setText(f"{copies}: Shift+S or Shift+H labels {them} too" if count else "")
        self.targets_changed.emit()
