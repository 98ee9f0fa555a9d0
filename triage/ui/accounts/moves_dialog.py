"""Lists past tidies with their moves, and takes any of them back."""

from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget
from shiboken6 import isValid

from triage.actions.accounts import planning, tidying
from triage.actions.accounts.tidying import Cause, TidyRow
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.ui import phrases
from triage.ui.accounts.forms import MARGINS
from triage.ui.accounts.step_table import StepRow, StepTable
from triage.ui.background import SerialWorker
from triage.ui.dialogs.boxes import Dialog
from triage.ui.widgets.basic import STRETCH, Button, Placeholder, column, panel, row


class MovesDialog(Dialog):
    undo_requested = Signal(int, object)  # a tidy's number, and the ids of some of its moves

    def __init__(self, parent: QWidget, engine: Engine, worker: SerialWorker) -> None:
        super().__init__(parent, "Past moves", 68, 30)
        self._engine, self._worker = engine, worker
        self._tidies: list[TidyRow] = []
        self._move_ids: dict[int, int] = {}  # by copy
        self.list = QListWidget()
        self.list.setAccessibleName("Tidies")
        self.list.setProperty("role", "framed")
        self.list.setFixedWidth(12 * self.fontMetrics().height())
        self.table = StepTable("Moved mail", "Moved to", "Now")
        self.undo = Button("", self._undo, "primary")
        self._ticking = [Button(text, partial(self.table.tick_all, text == "All"), "link") for text in ("All", "None")]
        self._body = panel(row(self.list, self.table, spacing=12))
        self._empty = Placeholder("Nothing has been moved yet", "Each move that Triage makes is listed here, to undo.")
        foot = row(*self._ticking, STRETCH, Button("Close", self.accept), self.undo)
        self.setLayout(layout := column(self._body, self._empty, foot, spacing=12, margins=MARGINS))
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self._empty.hide()
        self.list.currentRowChanged.connect(self._load_moves)
        self.table.ticks_changed.connect(self._count)
        self._count()
        self.reload()

    def reload(self) -> None:
        self._worker.run(partial(tidying.past_tidies, self._engine), self._list)

    @property
    def _number(self) -> int | None:
        return self._tidies[index].number if 0 <= (index := self.list.currentRow()) < len(self._tidies) else None

    def _list(self, tidies: list[TidyRow]) -> None:
        if not isValid(self):
            return
        for part in (self._body, self.undo, *self._ticking):
            part.setVisible(bool(tidies))
        self._empty.setVisible(not tidies)
        number = self._number
        self.list.clear()
        self._tidies = tidies
        self.list.addItems(list(map(_title, tidies)))
        self.list.setCurrentRow(next((index for index, tidy in enumerate(tidies) if tidy.number == number), 0))

    def _load_moves(self) -> None:
        def show(found: tuple[list[StepRow], dict[int, int]]) -> None:
            if isValid(self) and self._number == number:
                rows, self._move_ids = found
                self.table.show_rows(rows)

        self.table.show_rows([])
        if number := self._number:
            self._worker.run(partial(_read_moves, self._engine, number), show)

    def _count(self) -> None:
        count = len(self.table.ticked)
        self.undo.setText(f"Move {counted(count, 'mail')} back" if count else "Move back")
        self.undo.setEnabled(bool(count))

    def _undo(self) -> None:
        self.undo.setEnabled(False)
        self.undo.setText("Moving back…")
        self.undo_requested.emit(self._number, {self._move_ids[step.copy_id] for step in self.table.ticked})


def _title(tidy: TidyRow) -> str:
    who = "by itself" if tidy.cause == Cause.WATCHER else "by Tidy"
    return f"{phrases.long_date(datetime.fromtimestamp(tidy.time, UTC))}\n{counted(tidy.moved, 'mail')}, {who}"


def _read_moves(engine: Engine, number: int) -> tuple[list[StepRow], dict[int, int]]:
    moves = tidying.moves_of(engine, number)
    listings = planning.listings(engine, [move.step for move in moves])
    rows = [
        StepRow(
            move.step,
            listings[move.step.message_id],
            "Still there" if move.is_undoable else "Moved back" if move.is_undone else "Moved on since",
            move.is_undoable,
        )
        for move in moves
    ]
    return rows, {move.step.copy_id: move.id for move in moves}
