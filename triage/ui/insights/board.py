"""All the insights, laid out in one or two columns."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from triage.actions import labelling
from triage.actions.reports.evaluating import DEFAULT_MODEL, Result
from triage.actions.reports.forecasting import FEWEST_OF_EACH, Estimates
from triage.actions.reports.insights import FEWEST_TO_COMPARE, Timeline
from triage.actions.wording import counted
from triage.engine import search_index
from triage.engine.label_table import LabelTable
from triage.message import Kind
from triage.model.vocabulary import TellingWord
from triage.ui.insights.card import Card
from triage.ui.insights.charts import LearningCurve, SpamOverTime
from triage.ui.insights.cutoffs import ConfusionCard, CutoffsCard
from triage.ui.session import Session
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import Text, column, row

_METHOD = (
    "These are estimates for the whole mailbox. Each labelled message is judged with its own label left out, "
    "and each of the others counts as spam by its probability."
)


class Board(QWidget):
    messages_chosen = Signal(object, str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._worker = session, session.worker()
        self._have = ""
        self.cutoffs, self.confusion = CutoffsCard(), ConfusionCard()
        self._curve, self._timeline = LearningCurve(), SpamOverTime()
        self.spam_words, self.ham_words = BarList("Words of spam"), BarList("Words of ham")
        self.senders, self.comparison = BarList("Top senders of spam"), BarList("Models compared")
        caption = "Per cent of the mailbox that leans the wrong way, with its range, by the labels learned from."
        self.curve = Card("Learning curve", caption, self._curve)
        caption = "The most telling each way, and how many labelled spam\u00a0:\u00a0ham hold them."
        self.words = Card("Telling words", caption, row(self.spam_words, self.ham_words))
        self.timeline = Card("Spam over time", "Spam at the foot of each bar, and all else above it.", self._timeline)
        self.top_senders = Card("Top senders of spam", "By labels and verdicts together.", self.senders)
        caption = "Mistakes on a fifth of your labels, which may be harder than the mailbox. Shorter is better."
        self.models = Card("Beside the textbook models", caption, self.comparison)

        pairs = (self.confusion, self.curve), (self.words, self.models), (self.timeline, self.top_senders)
        self._pairs = [row(*pair, spacing=14) for pair in pairs]
        for card in (card for pair in pairs for card in pair):
            card.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setLayout(column(Text(_METHOD, "quiet"), self.cutoffs, *self._pairs, spacing=14))
        self.cutoffs.changed.connect(self.confusion.show_cells)
        self.cutoffs.chosen.connect(lambda new: session.change(partial(labelling.set_cutoffs, session.engine, new)))
        self.confusion.messages_chosen.connect(self.messages_chosen)
        for bars in (self.spam_words, self.ham_words, self.senders):
            bars.chosen.connect(self._search)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > 40 * self.fontMetrics().height()
        for pair in self._pairs:
            for index in range(2):
                pair.setStretch(index, is_wide)
            pair.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def start(self, table: LabelTable, kind: Kind) -> None:
        self._have = "You have {:,} spam and {:,} ham.".format(*table.label_counts(kind))
        for card in (self.cutoffs, self.confusion, self.curve, self.words, self.models):
            card.say_instead("Measuring…")

    def show_estimates(self, estimates: Estimates | None) -> None:
        if estimates:
            self.cutoffs.show_scores(estimates)
            self._curve.show_curve(estimates.curve)
        for card in (self.cutoffs, self.confusion, self.curve):
            card.say_instead(None if estimates else self._too_few(FEWEST_OF_EACH))

    def show_words_and_comparison(self, found: tuple[list[TellingWord], list[Result]]) -> None:
        words, results = found
        longest = max((abs(word.information) for word in words), default=1)
        bars = [
            Bar(word.text, f"{word.spam:,} : {word.ham:,}", word.information / longest, word.text) for word in words
        ]
        self.spam_words.show_bars([bar for bar in bars if bar.share > 0])
        self.ham_words.show_bars([bar for bar in bars[::-1] if bar.share < 0])
        self.words.say_instead(None if words else self._too_few(FEWEST_OF_EACH))

        mistakes = {_model_name(one.model): one.report.ham_lost + one.report.spam_missed for one in results}
        if results:
            mistakes["Calling everything ham"] = results[0].report.spam_caught + results[0].report.spam_missed
            most, judged = max(mistakes.values()), results[0].held_out
            self.comparison.show_bars(
                [Bar(name, f"{count:,} of {judged:,}", count / most) for name, count in mistakes.items()]
            )
        self.models.say_instead(None if results else self._too_few(FEWEST_TO_COMPARE))

    def show_spam_received(self, timeline: Timeline | None, senders: list[tuple[str, int]]) -> None:
        if timeline:
            self._timeline.show_timeline(timeline)
        self.timeline.say_instead(None if timeline else "There is no spam with a date.")
        self.senders.show_bars(
            [Bar(name, counted(count, "message"), count / senders[0][1], name) for name, count in senders]
        )
        self.top_senders.say_instead(None if senders else "There is no spam with a sender.")

    def _too_few(self, fewest: int) -> str:
        return f"Too few labels for a sound figure: it takes {fewest} different spam and {fewest} ham. {self._have}"

    def _search(self, term: str) -> None:
        work = partial(search_index.find, self._session.engine, f'"{term}"')
        self._worker.run_latest(work, lambda ids: self.messages_chosen.emit(ids, f"With “{term}”"))


def _model_name(model: str) -> str:
    return "Triage" if model == DEFAULT_MODEL else f"{model.title()} Naive Bayes"
