"""One message with its verdict, its highlights and the reasons."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from triage.actions import explaining
from triage.actions.explaining import ExplainedMessage, MessageDetails, WordReport
from triage.ui import phrases, theme
from triage.ui.reader.highlighted_text import HighlightedText
from triage.ui.reader.why_panel import WhyPanel
from triage.ui.reader.word_inspector import WordInspector
from triage.ui.session import Session
from triage.ui.widgets.basic import ActionButton, Line, column, row, rule

_DETAILS_DELAY_MILLISECONDS = 40  # after the message has been painted
_PATIENT_MILLISECONDS = 500


class Reader(QWidget):
    shown = Signal()  # `account` or `in_depth` has changed
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session, name: str, *tools: QWidget, scale: float = 1.08) -> None:
        super().__init__()
        self._session = session
        self._loading, self._details_worker, self._inspecting = session.worker(), session.worker(), session.worker()
        self._wanted: int | None = None
        self._likely_next: int | None = None
        self._loaded: dict[int, tuple[ExplainedMessage, object]] = {}  # each with the revision of its scores
        self._details_postponed = False
        self._load_soon = session.timer(0, self._load_missing)  # after what is in hand has been painted
        self._load_details_soon = session.timer(_DETAILS_DELAY_MILLISECONDS, self._load_details)
        self.checks_labels = False  # then a doubted message is explained by the other labels, not by its own
        self.explained: ExplainedMessage | None = None
        self.details: MessageDetails | None = None

        self.headline, self.subtitle = Line(role="heading"), Line(role="quiet")
        self.text, self.why = HighlightedText(scale), WhyPanel()
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self.splitter.addWidget(self.text)
        self.splitter.addWidget(self.why)
        self._setting = f"{name} why height"
        self.splitter.splitterMoved.connect(lambda: theme.settings().setValue(self._setting, self.why.height()))
        top = row(column(self.headline, self.subtitle, spacing=0), *tools, spacing=6, margins=(20, 9, 12, 9))
        top.setStretch(0, 1)
        self.setLayout(column(top, rule(), self.splitter, spacing=0))

        self.why.tabBarClicked.connect(self._unfold)
        self.text.word_clicked.connect(self._inspect)
        self.why.word_chosen.connect(self._inspect)
        self.why.message_chosen.connect(lambda message_id: self.messages_chosen.emit([message_id], "A similar message"))
        session.changed.connect(self._catch_up)
        theme.current.changed.connect(self._show_status)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where room is short, the message comes first."""
        line = self.fontMetrics().height()
        room, least = self.splitter.height(), self.why.tabBar().sizeHint().height()
        wanted = int(str(theme.settings().value(self._setting, min(16 * line, round(0.55 * room)))))
        self.why.setMinimumHeight(least)
        self.splitter.setSizes([room - (height := max(min(wanted, room - 8 * line), least)), height])
        for button in self.findChildren(ActionButton):
            button.make_room(self.width() < 27 * line)

    def _unfold(self) -> None:
        half = self.splitter.height() // 2
        if self.why.height() < min(4 * self.fontMetrics().height(), half):
            self.splitter.setSizes([half, half])

    def open(self, message_id: int | None, likely_next: int | None = None) -> None:
        self._wanted, self._likely_next = message_id, likely_next
        if message_id is None:
            self.explained = self.details = None
        self._catch_up()

    def show_explained(self, explained: ExplainedMessage) -> None:
        explained = explained.without_own_label() if self.checks_labels else explained
        is_new = self.explained is None or self.explained.id != explained.id or explained.id is None
        earlier, self.explained = self.explained, explained
        if is_new:
            self.details = None
        if is_new or (earlier and earlier.explanation is not explained.explanation):
            self.text.show_message(explained.message, explained.explanation.words if explained.explanation else [])
            self.why.show_explained(explained, is_new=is_new)
            self._details_postponed = False
            self._load_details_soon.start(_DETAILS_DELAY_MILLISECONDS)
        self._show_status()
        self.shown.emit()

    def _catch_up(self) -> None:
        """Show what is in hand at once, and load what is missing or was explained by older scores."""
        snapshot, wanted = self._session.snapshot, self._wanted
        self._loaded = {number: held for number, held in self._loaded.items() if number in (wanted, self._likely_next)}
        if wanted is None or (status := snapshot.status_of(wanted)) is None:
            return
        if wanted in self._loaded:
            self.show_explained(self._loaded[wanted][0]._replace(status=status))
        self._load_soon.start()

    def _load_missing(self) -> None:
        snapshot = self._session.snapshot
        if self._loading.is_busy or self._wanted is None:
            return
        for number in filter(None, (self._wanted, self._likely_next)):
            held = self._loaded.get(number)
            if (held is None or held[1] != snapshot.scores_revision) and snapshot.status_of(number):
                self._load(number)
                return

    def _load(self, message_id: int) -> None:
        def loaded(explained: ExplainedMessage | None) -> None:
            if explained:
                self._loaded[message_id] = explained, snapshot.scores_revision
                self._catch_up()

        snapshot = self._session.snapshot
        self._loading.run(partial(explaining.explain_stored, self._session.engine, snapshot, message_id), loaded)

    def _load_details(self) -> None:
        self._details_postponed = not (self._details_postponed or self._session.snapshot.is_fresh)
        if self._details_postponed:  # leave the cores to the retraining for a while, since its scores will ask again
            self._load_details_soon.start(_PATIENT_MILLISECONDS)
        elif explained := self.explained:
            work = partial(explaining.load_details, self._session.engine, self._session.snapshot, explained)
            self._details_worker.run_latest(work, partial(self._show_details, explained))

    def _show_status(self) -> None:
        if explained := self.explained:
            status, message = explained.status, explained.message
            self.headline.colour = theme.current.colours.of(phrases.sorted_as(status))
            self.headline.setText(phrases.headline(status))
            self.headline.update()
            details = phrases.KINDS[message.kind], phrases.long_date(message.date) if message.date else None
            self.subtitle.setText(" · ".join(filter(None, details)))

    def _show_details(self, explained: ExplainedMessage, details: MessageDetails) -> None:
        if self.explained and explained.explanation is self.explained.explanation and explained.id == self.explained.id:
            self.details = details
            self.why.show_details(explained, details)
            self.shown.emit()

    def _inspect(self, word: str, near: QPoint) -> None:
        def show(report: WordReport) -> None:
            WordInspector(self, report, near).messages_chosen.connect(self.messages_chosen)

        if self.explained:
            session, kind = self._session, self.explained.message.kind
            self._inspecting.run(partial(explaining.about_word, session.engine, session.snapshot, kind, word), show)
