"""One message with its verdict, its highlights and the reasons."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from triage.actions import explaining
from triage.actions.categories.explaining import headline as category_headline
from triage.actions.explaining import ExplainedMessage, MessageDetails, WordReport
from triage.engine.snapshot import Snapshot
from triage.ui import phrases, theme
from triage.ui.reader.highlighted_text import HighlightedText
from triage.ui.reader.why_panel import WhyPanel
from triage.ui.reader.word_inspector import WordInspector
from triage.ui.session import Session
from triage.ui.widgets import chips
from triage.ui.widgets.basic import ActionButton, Line, column, row, rule

_DETAILS_DELAY_MILLISECONDS = 40  # after the message has been painted
_RETRAINING_DELAY_MILLISECONDS = 500
_VERY_NARROW, _NARROW, _SIDE_PANEL_FROM, _SIDE_PANEL_WIDTH = 18, 27, 42, 19  # in line heights


class Reader(QWidget):
    shown = Signal()  # `explained` or `details` has changed
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session, name: str, *tools: QWidget, scale: float = 1.08) -> None:
        super().__init__()
        self._session = session
        self._loading, self._details_worker, self._inspecting = session.worker(), session.worker(), session.worker()
        self._wanted: int | None = None
        self._likely_next: int | None = None
        self._loaded: dict[int, tuple[ExplainedMessage, object]] = {}  # each with the revision of its models
        self._details_postponed = False
        self._load_soon = session.timer(0, self._load_missing)  # after what is already loaded has been painted
        self._load_details_soon = session.timer(_DETAILS_DELAY_MILLISECONDS, self._load_details)
        self.checks_labels = False  # if set, a suspect label is left out of its own explanation
        self.explained: ExplainedMessage | None = None
        self.details: MessageDetails | None = None

        self.headline, self.subtitle = Line(role="heading"), Line(role="quiet")
        self.text, self.why = HighlightedText(scale), WhyPanel()
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self.splitter.addWidget(self.text)
        self.splitter.addWidget(self.why)
        self._name = name
        self.splitter.splitterMoved.connect(
            lambda: theme.settings().setValue(self._setting(), self.splitter.sizes()[1])
        )
        top = row(column(self.headline, self.subtitle, spacing=0), *tools, spacing=6, margins=(20, 9, 12, 9))
        top.setStretch(0, 1)
        self.setLayout(column(top, rule(), self.splitter, spacing=0))

        self.why.tabBarClicked.connect(self._unfold)
        self.text.word_clicked.connect(self._inspect)
        self.why.evidence.word_chosen.connect(self._inspect)
        self.why.category.word_chosen.connect(self._inspect)
        self.why.currentChanged.connect(self._show_again)
        self.why.message_chosen.connect(lambda message_id: self.messages_chosen.emit([message_id], "A similar message"))
        session.changed.connect(self._catch_up)
        theme.current.changed.connect(self._show_again)
        theme.current.changed.connect(self._share_room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """Why goes beside the message in a wide reader, and else below it. Where room is short, the message wins."""
        line = self.fontMetrics().height()
        is_wide = self.width() >= _SIDE_PANEL_FROM * line
        self.splitter.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        tabs = self.why.tabBar().sizeHint()
        self.why.setMinimumSize(tabs.width() if is_wide else 0, tabs.height())
        room = self.splitter.width() if is_wide else self.splitter.height()
        usual = _SIDE_PANEL_WIDTH * line if is_wide else min(15 * line, room // 2)
        share = max(min(int(str(theme.settings().value(self._setting(), usual))), room - 8 * line), tabs.height())
        self.splitter.setSizes([room - share, share])
        for button in self.findChildren(ActionButton):
            button.set_compact(self.width() < _NARROW * line)
        self._show_status()

    def _setting(self) -> str:
        return f"{self._name} why {'width' if self.splitter.orientation() == Qt.Orientation.Horizontal else 'height'}"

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
        if is_new or (earlier and earlier.reasons is not explained.reasons):
            self._show_text(explained)
            self._details_postponed = False
            self._load_details_soon.start(_DETAILS_DELAY_MILLISECONDS)
        self.why.show_explained(explained, is_new=is_new)
        self._show_status()
        self.shown.emit()

    def _show_text(self, explained: ExplainedMessage) -> None:
        if not self.why.shows_category:
            self.text.show_message(explained.message, explained.reasons)
        elif about := explained.category:
            self.text.show_message(explained.message, about.reasons, chips.tints(about))
        else:
            self.text.show_message(explained.message, None)

    def _show_again(self) -> None:
        if self.explained:
            self._show_text(self.explained)
            self.why.show_explained(self.explained, is_new=False)
            self._show_status()

    def _catch_up(self) -> None:
        """Show what is loaded at once, and load what is missing or was explained by older scores."""
        snapshot, wanted = self._session.snapshot, self._wanted
        self._loaded = {key: loaded for key, loaded in self._loaded.items() if key in (wanted, self._likely_next)}
        if wanted is None or (status := snapshot.status_of(wanted)) is None:
            return
        if wanted in self._loaded:
            self.show_explained(
                self._loaded[wanted][0]._replace(status=status, category_status=snapshot.categories.status_of(wanted))
            )
        self._load_soon.start()

    def _load_missing(self) -> None:
        snapshot = self._session.snapshot
        if self._loading.is_busy or self._wanted is None:
            return
        for message_id in filter(None, (self._wanted, self._likely_next)):
            loaded = self._loaded.get(message_id)
            if (loaded is None or loaded[1] != _models_revision(snapshot)) and snapshot.status_of(message_id):
                self._load(message_id)
                return

    def _load(self, message_id: int) -> None:
        def loaded(explained: ExplainedMessage | None) -> None:
            if explained:
                self._loaded[message_id] = explained, _models_revision(snapshot)
                self._catch_up()

        snapshot = self._session.snapshot
        self._loading.run(partial(explaining.explain_stored, self._session.engine, snapshot, message_id), loaded)

    def _load_details(self) -> None:
        self._details_postponed = not (self._details_postponed or self._session.snapshot.is_fresh)
        if self._details_postponed:  # a retraining is under way, and its scores would make these details stale
            self._load_details_soon.start(_RETRAINING_DELAY_MILLISECONDS)
        elif explained := self.explained:
            work = partial(explaining.load_details, self._session.engine, self._session.snapshot, explained)
            self._details_worker.run_latest(work, partial(self._show_details, explained))

    def _show_status(self) -> None:
        if explained := self.explained:
            status, message = explained.status, explained.message
            headline = phrases.headline(status)
            if self.width() < _VERY_NARROW * self.fontMetrics().height():
                headline = phrases.badge(status)
            colour, category = theme.current.colours.of(status.sorted_as), explained.category_status
            other = category.sorted_into.name if category and category.sorted_into else None
            if category and self.why.shows_category:
                other = headline if status.label or status.has_support else None
                headline, colour = phrases.visible(category_headline(category)), chips.colour_of(category.sorted_into)
            self.headline.colour = colour
            self.headline.setText(headline)
            self.headline.update()
            date = phrases.long_date(message.date) if message.date else None
            details = dict.fromkeys((other, phrases.KINDS[message.kind], date, message.folder))
            self.subtitle.setText(phrases.visible(" · ".join(filter(None, details))))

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


def _models_revision(snapshot: Snapshot) -> object:
    return snapshot.trained and (snapshot.scores_revision, snapshot.trained.table.revision.categories)
