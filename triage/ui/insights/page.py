"""Computes the insights in the background, for one kind of message at a time."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QWidget

from triage.actions.reports import forecasting, insights
from triage.message import Kind
from triage.ui import phrases
from triage.ui.insights.category_cards import CategoryCards
from triage.ui.session import Session
from triage.ui.widgets.basic import STRETCH, Button, Line, column, row, rule, scrolling

if TYPE_CHECKING:
    from triage.ui.insights.board import Board


class InsightsPage(QWidget):
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._worker = session, session.worker()
        self._build_soon = session.timer(30, self._build)  # after the page has been painted
        self._kind: Kind | None = None
        self._measured: tuple[Kind, bytes] | None = None
        self.board: Board | None = None
        self.kinds = {kind: Button(phrases.KINDS[kind], partial(self._choose, kind)) for kind in Kind}
        group = QButtonGroup(self)
        for button in self.kinds.values():
            button.setCheckable(True)
            group.addButton(button)
        self.activity = Line(role="quiet")
        self.categories = CategoryCards(session)
        self.categories.matrix.messages_chosen.connect(self.messages_chosen)
        self._content = column(self.categories, STRETCH, spacing=14, margins=(20, 16, 20, 20))
        area = scrolling(self._content, "Insights")
        top = row(Line("Insights", "heading"), self.activity, STRETCH, *self.kinds.values(), margins=(20, 10, 20, 10))
        self.setLayout(column(top, rule(), area, spacing=0))
        self.setFocusProxy(area)
        session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _choose(self, kind: Kind) -> None:
        self._kind = kind
        self._refresh()

    def _refresh(self) -> None:
        snapshot, engine = self._session.snapshot, self._session.engine
        kinds = snapshot.table.kinds
        if not (self.isVisible() and kinds):
            return
        if self.board is None:
            self.activity.setText("Measuring…")
            self._build_soon.start()
            return
        best_known = max(kinds, key=lambda kind: min(snapshot.table.label_counts(kind)))
        kind = self._kind if self._kind and self._kind in kinds else best_known
        for one, button in self.kinds.items():
            button.setHidden(len(kinds) < 2)
            button.setChecked(one is kind)
        self.categories.show_kind(kind)
        board = self.board
        board.cutoffs.show_cutoffs(snapshot.table.cutoffs)
        if self._measured != (measured := (kind, snapshot.table.labels.tobytes())):  # not when only a cut-off has moved
            self._measured = measured
            self.activity.setText("Measuring…")
            board.start(snapshot.table, kind)
            self._worker.run_latest(partial(forecasting.estimates, engine, kind), board.show_estimates)
            self._worker.run(
                partial(insights.words_and_comparison, engine, snapshot, kind), board.show_words_and_comparison
            )
        self._worker.run(
            lambda: (insights.timeline(snapshot, kind), insights.top_senders(engine, snapshot, kind)), self._finish
        )

    def _build(self) -> None:
        # Slow, but never for another thread: PySide makes its classes on first use, and crashes if two threads do.
        from triage.ui.insights.board import Board

        self.board = Board(self._session)
        self.board.messages_chosen.connect(self.messages_chosen)
        self._content.insertWidget(0, self.board)
        self._refresh()

    def _finish(self, result: tuple[insights.Timeline | None, list[tuple[str, int]]]) -> None:
        assert self.board
        self.board.show_spam_received(*result)
        self.activity.setText("Measuring…" if self._worker.is_busy else "")
