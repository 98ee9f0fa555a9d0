"""Shows what a tidy would move, and lets the user leave some of it out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from triage.actions.accounts import planning
from triage.actions.accounts.folders import Role
from triage.actions.accounts.planning import Step
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.ui import phrases
from triage.ui.accounts.forms import MARGINS
from triage.ui.accounts.step_table import StepRow, StepTable
from triage.ui.dialogs.boxes import Dialog
from triage.ui.widgets.basic import STRETCH, Button, Text, column, row

_HOW = "The least certain come first. Untick any that should stay. Nothing is deleted, and every move can be undone."


def plan_rows(engine: Engine, snapshot: Snapshot, steps: Sequence[Step]) -> list[StepRow]:
    """Describe steps, the least certain first. This is for a worker."""
    listings, ranked = planning.listings(engine, steps), []
    for step in steps:
        if (status := snapshot.status_of(step.message_id)) and step.message_id in listings:
            if step.target.role is Role.CATEGORY:
                note = "Its category"
            elif status.label:
                note = "Marked by you" if status.is_user_label else "Marked as spam"
            else:
                note = phrases.badge(status)
            rank = step.target.role is Role.CATEGORY, status.label is not None, status.log_odds
            ranked.append((rank, StepRow(step, listings[step.message_id], note)))
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


class PlanDialog(Dialog):
    approved = Signal(object)

    def __init__(self, parent: QWidget, rows: Sequence[StepRow], warning: str = "") -> None:
        super().__init__(parent, "Tidy the inbox", 58, 32)
        self.heading, self.warning = Text(role="heading"), Text(role="note")
        self.table = StepTable("Mail to move", "To", "Why")
        self.move_them = Button("", self._approve, "primary")
        ticking = (Button(text, partial(self.table.tick_all, text == "All"), "link") for text in ("All", "None"))
        foot = row(*ticking, STRETCH, Button("Cancel", self.reject), self.move_them)
        self.setLayout(column(self.heading, self.warning, Text(_HOW, "quiet"), self.table, foot, margins=MARGINS))
        self.warning.say(phrases.visible(warning))
        self.table.ticks_changed.connect(self._count)
        self.table.show_rows(rows)
        # The watcher opens this unasked, where a key meant for something else must not move mail.
        self.move_them.setDefault(not warning)

    def _count(self) -> None:
        steps = self.table.ticked
        self.heading.setText(phrases.visible(f"Move {planning.described(steps)}"))
        self.move_them.setText(f"Move {counted(len(steps), 'mail')}")
        self.move_them.setEnabled(bool(steps))

    def _approve(self) -> None:
        self.approved.emit(self.table.ticked)
        self.accept()
