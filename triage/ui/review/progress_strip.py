"""The strip above a question, which shows what the answers are achieving."""

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from triage.actions.review.question_queue import QuestionQueue
from triage.ui.widgets.basic import Line, Text, column, row


class ProgressStrip(QFrame):
    def __init__(self, given: str, unsure: str, *below: QWidget) -> None:
        """`given` and `unsure` are the captions for the answers, and for the messages that are still open."""
        super().__init__()
        self.setObjectName("strip")
        self.given, self.unsure, self.right = (Text(role="heading", wrap=False) for _ in range(3))
        self._unsure_word, self._unsure_caption = unsure, Line(role="quiet")
        self.sorted_share = QProgressBar(textVisible=False)
        self.sorted_share.setAccessibleName("Share of messages sorted")
        figures = row(spacing=10)
        for figure, caption in (
            (self.given, Line(given, "quiet")),
            (self.unsure, self._unsure_caption),
            (self.right, Line("recent guesses right", "quiet")),
        ):
            figures.addLayout(row(figure, caption, spacing=7))
            figures.addStretch(1)
        self.setLayout(column(figures, self.sorted_share, *below, margins=(20, 10, 20, 12)))

    def show_progress(self, given: int, unsure: int, total: int, queue: QuestionQueue) -> None:
        first, guesses = queue.first_unsure, queue.recent_guesses()
        self.given.setText(f"{given:,}")
        self.unsure.setText(f"{unsure:,}")
        self._unsure_caption.setText(self._unsure_word + f", down from {first:,}" * (unsure < first))
        self.right.setText(f"{sum(guesses)} of {len(guesses)}" if guesses else "–")
        self.sorted_share.setRange(0, max(total, 1))
        self.sorted_share.setValue(total - unsure)
