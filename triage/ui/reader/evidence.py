"""The Why tab: one sentence, then the strongest evidence each way, and the sum."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea

from triage.actions.explaining import ExplainedMessage, MessageDetails
from triage.actions.reasons import Reason, Reasons
from triage.actions.wording import cut, listed, signed
from triage.ui import phrases
from triage.ui.widgets.bar_list import Bar, BarList
from triage.ui.widgets.basic import STRETCH, Line, Text, column, panel, row

MARGINS = 20, 8, 16, 6
_FEWEST_ROWS, _MOST_ROWS = 2, 7
_SIDE_BY_SIDE = 22  # the least width for two columns, in line heights


class Evidence(QScrollArea):
    """Shows as many rows as there is room for, so that it seldom has to scroll."""

    word_chosen = Signal(str, QPoint)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Why")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._reasons: Reasons | None = None
        self._colours: tuple[str, str] | None = None
        self.lead, self.note, self.warning = Text(role="strong"), Text(role="note"), Text(role="warning")
        self.total, self.deciding = Text(role="quiet"), Text(role="quiet")
        self.headings = {1: Line(role="quiet"), -1: Line(role="quiet")}
        self.bars = {1: BarList("Evidence for"), -1: BarList("Evidence against")}
        self._sides = row(spacing=12)
        for sign, bars in self.bars.items():
            self._sides.addLayout(column(self.headings[sign], bars, STRETCH, spacing=2), 1)
            bars.chosen.connect(lambda term, bars=bars: self.word_chosen.emit(term, bars.mapToGlobal(QPoint())))
        texts = self.note, self.lead, self.warning
        self._layout = column(*texts, self._sides, self.total, self.deciding, spacing=5, margins=MARGINS)
        self._layout.addStretch(100)
        self.setWidget(panel(self._layout))

    def show_explained(self, about: ExplainedMessage, *, is_new: bool) -> None:
        if is_new:
            self.deciding.say(None)
        self.warning.say(phrases.visible(about.link_warning))
        self.show_reasons(about.reasons, about.note, about.lead)

    def show_reasons(
        self, reasons: Reasons | None, note: str | None, lead: str, colours: tuple[str, str] | None = None
    ) -> None:
        self._reasons, self._colours = reasons, colours
        self.note.say(note)
        self.lead.say(phrases.visible(lead))
        self.total.say(None)
        if reasons and reasons.named:
            parts = f"Other words {signed(reasons.other)} · baseline {signed(reasons.baseline)}"
            self.total.say(f"{parts} · total {signed(reasons.log_odds)}")
        self._fit()

    def show_details(self, details: MessageDetails) -> None:
        self.deciding.say(None)
        if details.deciding:
            words, verdict = details.deciding
            self.deciding.say(
                phrases.visible(f"Without {listed([f'“{cut(word, 24)}”' for word in words])} it would be {verdict}.")
            )
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        line, width = self.fontMetrics().height(), self.width() - MARGINS[0] - MARGINS[2]
        is_stacked = self.width() < _SIDE_BY_SIDE * line and self.height() > 13 * line
        self._sides.setDirection(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)
        texts = (self.note, self.lead, self.warning, self.total, self.deciding)
        taken = sum(text.heightForWidth(width) + self._layout.spacing() for text in texts if text.text())
        room = self.height() - taken - MARGINS[1] - MARGINS[3] - (line + 10) * (1 + is_stacked)
        rows, reasons = room // self.bars[1].row_height(), self._reasons
        if not (reasons and reasons.named):
            for sign, bars in self.bars.items():
                bars.show_bars([])
                self.headings[sign].say(None)
            return
        winner = 1 if reasons.log_odds > 0 else -1
        for sign in (-winner, winner):  # stacked, the side of the verdict gets the rows that the other leaves
            share = rows // 3 if is_stacked and sign != winner else rows
            shown = _bars(reasons.toward(sign), abs(reasons.named[0].weight), min(max(share, _FEWEST_ROWS), _MOST_ROWS))
            rows -= len(shown) * is_stacked
            self.bars[sign].show_bars([bar._replace(colour=self._colours and self._colours[sign < 0]) for bar in shown])
            self.headings[sign].say(
                f"{'Toward' if shown else 'Little toward'} {phrases.visible(reasons.side_of(sign))}"
            )


def _bars(side: list[Reason], longest: float, rows: int) -> list[Bar]:
    worth_a_row = [reason for reason in side if round(reason.weight, 2)]
    named = worth_a_row if len(side) <= rows else worth_a_row[: rows - 1]
    bars = [Bar(one.name, signed(one.weight, 2), one.weight / longest, one.term) for one in named]
    if len(worth_a_row) > len(named):
        rest = side[len(named) :]
        bars.append(Bar(f"{len(rest):,} more", signed(sum(one.weight for one in rest), 2), is_minor=True))
    return bars
