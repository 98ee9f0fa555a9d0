"""One message with its verdict, its highlights and the reasons."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from triage.inbox import explaining
from triage.inbox.explaining import Account, Depth, WordReport
from triage.ui import phrases, theme
from triage.ui.highlighted_text import HighlightedText
from triage.ui.session import Session
from triage.ui.why_panel import WhyPanel
from triage.ui.widgets import ActionButton, Line, column, row, rule
from triage.ui.word_inspector import WordInspector

_DIG_MILLISECONDS = 40  # after the message has been painted
_PATIENT_MILLISECONDS = 500


class Reader(QWidget):
    shown = Signal()  # `account` or `in_depth` has changed
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session, name: str, *tools: QWidget, scale: float = 1.08) -> None:
        super().__init__()
        self._session = session
        self._loading, self._digging, self._inspecting = session.lane(), session.lane(), session.lane()
        self._wanted: int | None = None
        self._likely_next: int | None = None
        self._in_hand: dict[int, tuple[Account, object]] = {}  # each with the revision of its scores
        self._dug_late = False
        self._load_soon = session.timer(0, self._load_missing)  # after what is in hand has been painted
        self._dig_soon = session.timer(_DIG_MILLISECONDS, self._dig)
        self.checks_labels = False  # then a doubted message is explained by the other labels, not by its own
        self.account: Account | None = None
        self.in_depth: Depth | None = None

        self.headline, self.details = Line(role="heading"), Line(role="quiet")
        self.text, self.why = HighlightedText(scale), WhyPanel()
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self.splitter.addWidget(self.text)
        self.splitter.addWidget(self.why)
        self._setting = f"{name} why height"
        self.splitter.splitterMoved.connect(lambda: theme.settings().setValue(self._setting, self.why.height()))
        top = row(column(self.headline, self.details, spacing=0), *tools, spacing=6, margins=(20, 9, 12, 9))
        top.setStretch(0, 1)
        self.setLayout(column(top, rule(), self.splitter, spacing=0))

        self.why.tabBarClicked.connect(self._unfold)
        self.text.word_clicked.connect(self._inspect)
        self.why.word_chosen.connect(self._inspect)
        self.why.message_chosen.connect(lambda message_id: self.messages_chosen.emit([message_id], "A similar message"))
        session.changed.connect(self._catch_up)
        theme.current.changed.connect(self._show_standing)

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
            self.account = self.in_depth = None
        self._catch_up()

    def show_account(self, account: Account) -> None:
        account = account.as_others_see_it() if self.checks_labels else account
        is_new = self.account is None or self.account.id != account.id or account.id is None
        earlier, self.account = self.account, account
        if is_new:
            self.in_depth = None
        if is_new or (earlier and earlier.explanation is not account.explanation):
            self.text.show_message(account.message, account.explanation.words if account.explanation else [])
            self.why.show_account(account, is_new=is_new)
            self._dug_late = False
            self._dig_soon.start(_DIG_MILLISECONDS)
        self._show_standing()
        self.shown.emit()

    def _catch_up(self) -> None:
        """Show what is in hand at once, and load what is missing or was explained by older scores."""
        snapshot, wanted = self._session.snapshot, self._wanted
        self._in_hand = {
            number: held for number, held in self._in_hand.items() if number in (wanted, self._likely_next)
        }
        if wanted is None or (standing := snapshot.standing(wanted)) is None:
            return
        if wanted in self._in_hand:
            self.show_account(self._in_hand[wanted][0]._replace(standing=standing))
        self._load_soon.start()

    def _load_missing(self) -> None:
        snapshot = self._session.snapshot
        if self._loading.is_busy or self._wanted is None:
            return
        for number in filter(None, (self._wanted, self._likely_next)):
            held = self._in_hand.get(number)
            if (held is None or held[1] != snapshot.scores_revision) and snapshot.standing(number):
                self._load(number)
                return

    def _load(self, message_id: int) -> None:
        def loaded(account: Account | None) -> None:
            if account:
                self._in_hand[message_id] = account, snapshot.scores_revision
                self._catch_up()

        snapshot = self._session.snapshot
        self._loading.run(partial(explaining.account, self._session.inbox, snapshot, message_id), loaded)

    def _dig(self) -> None:
        self._dug_late = not (self._dug_late or self._session.snapshot.is_fresh)
        if self._dug_late:  # leave the cores to the retraining for a while, since its scores will ask again
            self._dig_soon.start(_PATIENT_MILLISECONDS)
        elif account := self.account:
            work = partial(explaining.depth, self._session.inbox, self._session.snapshot, account)
            self._digging.run_latest(work, partial(self._show_depth, account))

    def _show_standing(self) -> None:
        if account := self.account:
            standing, message = account.standing, account.message
            self.headline.colour = theme.current.colours.of(phrases.sorted_as(standing))
            self.headline.setText(phrases.headline(standing))
            self.headline.update()
            details = phrases.KINDS[message.kind], phrases.long_date(message.date) if message.date else None
            self.details.setText(" · ".join(filter(None, details)))

    def _show_depth(self, account: Account, depth: Depth) -> None:
        if self.account and account.explanation is self.account.explanation and account.id == self.account.id:
            self.in_depth = depth
            self.why.show_depth(account, depth)
            self.shown.emit()

    def _inspect(self, word: str, near: QPoint) -> None:
        def show(report: WordReport) -> None:
            WordInspector(self, report, near).messages_chosen.connect(self.messages_chosen)

        if self.account:
            session, kind = self._session, self.account.message.kind
            self._inspecting.run(partial(explaining.about_word, session.inbox, session.snapshot, kind, word), show)
