"""Where spam and ham begin, and what follows from that."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout

from triage.actions.browsing import Ids
from triage.actions.reports.forecasting import Estimates
from triage.engine.label_table import VERDICT_OF
from triage.message import Label
from triage.model.scorer import DEFAULT_CUTOFFS, PRESETS, Cutoffs
from triage.ui.insights.card import Card
from triage.ui.insights.charts import ScoreHistogram
from triage.ui.widgets.basic import STRETCH, Button, Line, Text, row


class CutoffsCard(Card):
    chosen = Signal(object)
    changed = Signal(object)  # also while a line is being dragged

    def __init__(self) -> None:
        self.histogram, self.consequences = ScoreHistogram(), Text(role="note")
        self.limits = [QDoubleSpinBox(decimals=1, suffix="%") for _ in range(2)]
        numbers = row(Line("Ham up to"), self.limits[0], Line("Spam from"), self.limits[1], STRETCH)
        caption = "How likely each message is to be spam; counts on a square-root scale. Drag a line to move a cut-off."
        super().__init__("Cut-offs", caption, self.histogram, self.consequences, numbers)
        self._cutoffs: Cutoffs = DEFAULT_CUTOFFS
        self._estimates: Estimates | None = None
        self.presets = {name: Button(name, partial(self._choose, cutoffs)) for name, cutoffs in PRESETS.items()}
        for button in self.presets.values():
            button.setCheckable(True)
        # Outside the picture, so that they work with few labels too.
        self.parts.insertLayout(1, row(*self.presets.values(), STRETCH, spacing=6, margins=(0, 4, 0, 4)))
        for box, name, bounds in zip(self.limits, ("Ham up to", "Spam from"), ((0.1, 50), (51, 99.9)), strict=True):
            box.setAccessibleName(name)
            box.setRange(*bounds)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(
                lambda: self._choose(Cutoffs(*(round(one.value() / 100, 3) for one in self.limits)))
            )
        self.histogram.dragged.connect(self.show_cutoffs)
        self.histogram.dropped.connect(self._choose)

    def show_scores(self, estimates: Estimates) -> None:
        self._estimates = estimates
        self.histogram.show_scores(estimates.mailbox)
        self.show_cutoffs(self._cutoffs)

    def show_cutoffs(self, cutoffs: Cutoffs) -> None:
        self._cutoffs = cutoffs
        self.histogram.show_cutoffs(cutoffs)
        for name, button in self.presets.items():
            button.setChecked(PRESETS[name] == cutoffs)
        for box, probability in zip(self.limits, cutoffs, strict=True):
            box.blockSignals(True)
            box.setValue(100 * probability)
            box.blockSignals(False)
        if self._estimates:
            self.consequences.setText(self._estimates.consequences(cutoffs))
            self.changed.emit(self._estimates.cells(cutoffs))

    def _choose(self, cutoffs: Cutoffs) -> None:
        self.show_cutoffs(cutoffs)
        self.chosen.emit(cutoffs)


class ConfusionCard(Card):
    messages_chosen = Signal(object, str)

    def __init__(self) -> None:
        grid = QGridLayout()
        super().__init__(
            "Right and wrong",
            "Only labelled messages, and Review picks the hardest. Choose a number to see its messages.",
            grid,
        )
        self._ids: dict[tuple[Label, int], Ids] = {}
        self.cells: dict[tuple[Label, int], Button] = {}
        for index, (sign, verdict) in enumerate(VERDICT_OF.items(), 1):
            grid.addWidget(Text(verdict.title(), "quiet", centred=True), 0, index)
            for line, label in enumerate(Label, 1):
                title = f"Labelled {label}, called {verdict}"
                is_right = str(label) == str(verdict)
                self.cells[label, sign] = cell = Button("", partial(self._open, (label, sign), title), label * is_right)
                cell.setProperty("large", True)
                cell.setAccessibleName(title)
                grid.addWidget(cell, line, index)
        for line, label in enumerate(Label, 1):
            grid.addWidget(Text(f"Labelled {label}", "quiet"), line, 0)

    def show_cells(self, ids: dict[tuple[Label, int], Ids]) -> None:
        self._ids = dict(ids)
        for key, cell in self.cells.items():
            cell.setText(f"{len(ids[key]):,}")
            cell.setAccessibleDescription(cell.text())
            cell.setEnabled(len(ids[key]) > 0)

    def _open(self, key: tuple[Label, int], title: str) -> None:
        self.messages_chosen.emit(self._ids[key], title)
