"""The three pictures that pyqtgraph draws."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QColor, QFontMetrics
from PySide6.QtWidgets import QWidget

from triage.actions.reports.insights import Timeline
from triage.model.arrays import logit, sigmoid
from triage.model.forecast import Forecast, Share
from triage.model.scorer import Cutoffs
from triage.ui import theme
from triage.ui.widgets.basic import row

_REACH = 10  # log odds; scores beyond it share the outermost bar
_FARTHEST_CUTOFF = logit(0.999)
_TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "50%": 0.5, "90%": 0.9, "99%": 0.99, "99.9%": 0.999}


class Chart(QWidget):
    """A plot that holds still under the mouse, and is drawn again when the theme changes."""

    def __init__(self, name: str, lines: int, *, dated: bool = False) -> None:
        super().__init__()
        self.plot = pg.PlotWidget(background=None, axisItems={"bottom": pg.DateAxisItem()} if dated else None)
        self.plot.setAccessibleName(name)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setStyleSheet("background: transparent; border: none")
        self.plot.setMouseEnabled(x=False, y=False)
        self.plot.setMenuEnabled(False)
        self.plot.hideButtons()
        self.plot.wheelEvent = lambda event: event.ignore()  # the page scrolls instead
        self._lines = lines
        self._draw: Callable[[], None] = lambda: None
        self.setLayout(row(self.plot))
        theme.current.changed.connect(self._redraw)
        self._redraw()

    def draw(self, how: Callable[[], None]) -> None:
        self._draw = how
        self._redraw()

    def _redraw(self) -> None:
        colours = theme.current.colours
        self.plot.clear()
        self.setFixedHeight(self._lines * QFontMetrics(theme.font()).height())
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(colours.edge)
            axis.setTextPen(colours.quiet)
            axis.setStyle(tickFont=theme.font(0.85), tickLength=3, maxTickLevel=0 if side == "left" else 1)
        self._draw()


class ScoreHistogram(Chart):
    """Spam stands up from the axis and ham hangs down, so that neither hides the other."""

    dragged = Signal(object)
    dropped = Signal(object)

    def __init__(self) -> None:
        super().__init__("Scores of spam and ham, with the two cut-offs", 12)
        self.lines = [
            pg.InfiniteLine(movable=True, bounds=bounds)
            for bounds in ((-_FARTHEST_CUTOFF, 0), (0.05, _FARTHEST_CUTOFF))
        ]
        for line in self.lines:
            line.setCursor(Qt.CursorShape.SizeHorCursor)
            line.addMarker("<|>", 0.5, 14)
            line.sigDragged.connect(lambda: self.dragged.emit(self._cutoffs()))
            line.sigPositionChangeFinished.connect(lambda: self.dropped.emit(self._cutoffs()))
        self.plot.getAxis("bottom").setTicks([[(logit(probability), name) for name, probability in _TICKS.items()]])

    def show_scores(self, mailbox: Forecast) -> None:
        self.draw(partial(self._draw_scores, mailbox))

    def show_cutoffs(self, cutoffs: Cutoffs) -> None:
        for line, probability in zip(self.lines, cutoffs, strict=True):
            line.setValue(logit(probability))

    def _cutoffs(self) -> Cutoffs:
        return Cutoffs(*(round(float(sigmoid(np.array(line.value()))), 3) for line in self.lines))

    def _draw_scores(self, mailbox: Forecast) -> None:
        colours, edges = theme.current.colours, np.linspace(-_REACH, _REACH, 41)
        scores, ticks = np.clip(mailbox.log_odds, -_REACH, _REACH), [(0.0, "0")]
        for sign, name, line in ((-1, "Ham", self.lines[0]), (1, "Spam", self.lines[1])):
            counts = np.histogram(scores, edges, weights=mailbox.spam if sign > 0 else mailbox.ham)[0]
            # Square roots keep the few mistakes visible beside the many that are right.
            heights, colour = sign * np.sqrt(counts / counts.max()), colours.toward(sign)
            self.plot.addItem(
                pg.BarGraphItem(x0=edges[:-1] + 0.04, width=0.42, height=heights, brush=colour, pen=pg.mkPen(None))
            )
            ticks += [(sign, f"{counts.max():,.0f}")]
            caption = pg.TextItem(name, colour, anchor=(0 if sign > 0 else 1, 0.5))
            caption.setFont(theme.font(0.9, bold=True))
            caption.setPos(-sign * _REACH, sign * 0.85)
            self.plot.addItem(caption)
            line.setPen(pg.mkPen(colours.text, width=2))
            line.setHoverPen(pg.mkPen(colours.accent, width=4))
            self.plot.addItem(line)
        self.plot.getAxis("left").setTicks([ticks])
        self.plot.setRange(xRange=(-_REACH, _REACH), yRange=(-1, 1), padding=0.03)


class LearningCurve(Chart):
    def __init__(self) -> None:
        super().__init__("Share judged wrong, by number of labels", 9)

    def show_curve(self, curve: list[tuple[int, Share]]) -> None:
        def draw() -> None:
            wrong, low, high = 100 * np.array([share for _, share in curve]).T
            accent, positions = theme.current.colours.accent, np.log([count for count, _ in curve])
            self.plot.addItem(
                pg.ErrorBarItem(
                    x=positions, y=wrong, top=high - wrong, bottom=wrong - low, beam=0.08, pen=pg.mkPen(accent)
                )
            )
            self.plot.plot(
                positions,
                wrong,
                pen=pg.mkPen(accent, width=2),
                symbol="o",
                symbolSize=7,
                symbolBrush=accent,
                symbolPen=None,
                antialias=True,
            )
            self.plot.getAxis("bottom").setTicks([[(np.log(count), f"{count:,}") for count, _ in curve]])
            self.plot.setRange(
                xRange=(positions[0] - 0.1, positions[-1] + 0.1), yRange=(0, max(high.max(), 1)), padding=0.08
            )

        self.draw(draw)


class SpamOverTime(Chart):
    def __init__(self) -> None:
        super().__init__("Spam and other messages over time", 9, dated=True)

    def show_timeline(self, timeline: Timeline) -> None:
        def draw() -> None:
            colours, (edges, spam, others) = theme.current.colours, timeline
            bars = partial(pg.BarGraphItem, x0=edges[:-1], width=0.85 * (edges[1] - edges[0]), pen=pg.mkPen(None))
            self.plot.addItem(bars(height=spam, brush=colours.spam))
            self.plot.addItem(bars(y0=spam, height=others, brush=QBrush(QColor(colours.edge))))
            self.plot.setRange(xRange=(edges[0], edges[-1]), yRange=(0, (spam + others).max()), padding=0.02)

        self.draw(draw)
