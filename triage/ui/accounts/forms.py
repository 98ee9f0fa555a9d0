"""The frame of the dialogs that talk to a server: they stay open while it answers, and show its refusal in place."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QFormLayout, QLayout, QWidget
from shiboken6 import isValid

from triage.errors import TriageError
from triage.ui import phrases
from triage.ui.background import SerialWorker
from triage.ui.dialogs.boxes import Dialog
from triage.ui.widgets.basic import STRETCH, Button, Text, column, row

MARGINS = (20, 18, 20, 16)

_Result = TypeVar("_Result")


class ServerDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, worker: SerialWorker, verb: str) -> None:
        super().__init__(parent, title, 34)
        self._worker, self._closed = worker, threading.Event()
        self.error, self.activity = Text(role="error"), Text(role="quiet", wrap=False)
        self.error.hide()
        self.go_on = Button(verb, self.submit, "primary")
        self.go_on.setDefault(True)
        self.finished.connect(self._closed.set)

    def submit(self) -> None:
        raise NotImplementedError

    def lay_out(self, *parts: QWidget | QLayout) -> None:
        buttons = row(self.activity, STRETCH, Button("Cancel", self.reject), self.go_on)
        self.setLayout(column(*parts, self.error, STRETCH, buttons, spacing=12, margins=MARGINS))

    def fit(self) -> None:
        """Take the height that the parts now on show need."""
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), layout.totalHeightForWidth(self.width()))

    def show_error(self, text: str | None) -> None:
        self.error.say(text and phrases.visible(text))
        self.fit()

    def attempt(self, activity: str, work: Callable[[], _Result], done: Callable[[_Result], object]) -> None:
        def tried() -> Callable[[], object]:
            try:
                return partial(done, work())
            except TriageError as error:
                return partial(self.show_error, str(error))

        def finish(outcome: Callable[[], object]) -> None:
            if isValid(self) and not self._closed.is_set():
                self.activity.clear()
                self.go_on.setEnabled(True)
                outcome()

        self.show_error(None)
        self.activity.setText(activity)
        self.go_on.setEnabled(False)
        self._worker.run(tried, finish)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        add_row(layout, name, field)
    return layout


def add_row(layout: QFormLayout, name: str, field: QWidget | QLayout) -> None:
    layout.addRow(Text(name, wrap=False), field)
    if isinstance(field, QWidget) and name:
        field.setAccessibleName(name)
