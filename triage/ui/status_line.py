"""The foot of the window: what the last edit did, and what is going on."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

from triage.ui import phrases
from triage.ui.session import Notice, Session
from triage.ui.widgets.basic import STRETCH, Button, Line, panel, row


class StatusLine(QStatusBar):
    messages_chosen = Signal(object, str)
    cancelled = Signal()
    review_chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._notice = Notice("")
        self.text, self.activity, self._learning = Line(), Line(role="quiet"), Line("Learning…", "quiet")
        self.show_moved = Button(
            "Show", lambda: self.messages_chosen.emit(self._notice.moved, "Changed verdict"), "link"
        )
        self.undo, self.cancel = Button("Undo", session.undo, "link"), Button("Cancel", self.cancelled.emit, "link")
        self.review = Button("Start Review", self.review_chosen.emit, "link")
        self.link = Button("", self._follow_link, "link")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(150)
        self._transfer = panel(row(self.activity, self.progress, self.cancel))
        parts = self.text, self.show_moved, self.undo, self.review, self.link, STRETCH, self._learning, self._transfer
        self.addPermanentWidget(panel(row(*parts, spacing=4, margins=(10, 1, 8, 1))), 1)
        self.text.setMinimumHeight(self.undo.sizeHint().height())

        self._slow = QTimer(self, singleShot=True, interval=400)  # a quick retraining should not flicker
        self._slow.timeout.connect(self._learning.show)
        session.learning.connect(self._show_learning)
        session.notice.connect(self.show_notice)
        self._learning.hide()
        self.show_notice(self._notice)
        self.end_progress()

    def show_notice(self, notice: Notice) -> None:
        self._notice = notice
        self.text.setText(phrases.visible(notice.text))
        self.text.setToolTip(phrases.tooltip(notice.text) if notice.text else "")
        self.show_moved.setHidden(notice.moved is None or not len(notice.moved))
        self.undo.setHidden(not notice.can_undo)
        self.review.setHidden(not notice.offers_review)
        self.link.setText(notice.link[0] if notice.link else "")
        self.link.setAccessibleName(self.link.text() or "Link")
        self.link.setHidden(not notice.link)

    def show_progress(self, text: str, share: float | None) -> None:
        """Without a share, the work has no known end and cannot be cancelled."""
        self.activity.setText(text)
        self.progress.setMaximum(0 if share is None else 1000)
        self.progress.setValue(round(1000 * (share or 0)))
        self.cancel.setHidden(share is None)
        self._transfer.show()

    def end_progress(self) -> None:
        self._transfer.hide()

    def _follow_link(self) -> None:
        self.link.hide()
        if self._notice.link:
            self._notice.link[1]()

    def _show_learning(self, is_learning: bool) -> None:
        if not is_learning:
            self._slow.stop()
            self._learning.hide()
        elif not self._slow.isActive():
            self._slow.start()
