"""Paste a text, and see its verdict at once. Nothing is stored."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from triage.actions import explaining
from triage.actions.classifying import Classifier
from triage.actions.explaining import ExplainedMessage
from triage.ui.dialogs.boxes import Dialog
from triage.ui.reader.reader import Reader
from triage.ui.session import Session
from triage.ui.widgets.basic import Placeholder, column, rule


class CheckDialog(Dialog):
    """Made once and kept, since its reader works in the background."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Check a message", 36, 35, keep=True)
        self._session, self._worker = session, session.worker()
        self._classifier: Classifier | None = None
        self.entry = QPlainTextEdit(tabChangesFocus=True, placeholderText="Paste an SMS, or a mail with its headers")
        self.entry.setAccessibleName("Text to check")
        self.entry.setMaximumHeight(5 * self.fontMetrics().height())
        self.entry.textChanged.connect(self._check)
        self.reader = Reader(session, "check")
        self.reader.messages_chosen.connect(self.accept)
        self._result = QStackedWidget()
        self._result.addWidget(Placeholder("Is it spam?", "The verdict appears as you type. Nothing is stored."))
        self._result.addWidget(self.reader)
        self.setLayout(column(column(self.entry, margins=(16, 14, 16, 12)), rule(), self._result, spacing=0))
        self.finished.connect(self.entry.clear)

    def _check(self) -> None:
        if text := self.entry.toPlainText().strip():
            self._worker.run_latest(partial(self._explain, text), self._show)
        else:
            self._result.setCurrentIndex(0)

    def _explain(self, text: str) -> ExplainedMessage:
        engine = self._session.engine
        if self._classifier is None or self._classifier.revision != self._session.snapshot.table.revision:
            self._classifier = Classifier(engine)
        return explaining.explain_pasted(self._classifier, text)

    def _show(self, explained: ExplainedMessage) -> None:
        if self.entry.toPlainText().strip():
            self.reader.show_explained(explained)
            self._result.setCurrentWidget(self.reader)
