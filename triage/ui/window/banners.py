"""Offers above the page, which wait until they are taken or dismissed. One shows at a time."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from triage.ui import phrases
from triage.ui.widgets.basic import Button, Text, filling, row

Choices = Mapping[str, Callable[[], object]]
_MOST_CHOICES = 3


class Banners(QFrame):
    dismissed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._offers: dict[str, tuple[str, Choices]] = {}
        self.text = Text()
        self.buttons = [Button("", partial(self._take, index), "link") for index in range(_MOST_CHOICES)]
        self.close_button = Button("", partial(self._take, None), "link", "close")
        self.close_button.setAccessibleName("Dismiss")
        self.setLayout(
            filling(row(self.text, *self.buttons, self.close_button, spacing=2, margins=(16, 6, 8, 6)), self.text)
        )
        self._show_first()

    def offer(self, name: str, text: str, choices: Choices) -> None:
        """Add an offer, or reword the one of this name."""
        self._offers[name] = text, choices
        self._show_first()

    def shows(self, name: str) -> bool:
        return next(iter(self._offers), None) == name

    def withdraw(self, name: str) -> None:
        self._offers.pop(name, None)
        self._show_first()

    def _take(self, index: int | None) -> None:
        name, (_, choices) = next(iter(self._offers.items()))
        self.withdraw(name)
        self.dismissed.emit(name)
        if index is not None:
            list(choices.values())[index]()

    def _show_first(self) -> None:
        self.setHidden(not self._offers)
        text, choices = next(iter(self._offers.values()), ("", {}))
        self.text.setText(phrases.visible(text))
        for button, label in zip(self.buttons, [*choices, *[""] * _MOST_CHOICES], strict=False):
            button.setText(label)
            button.setAccessibleName(label or "Offer")
            button.setHidden(not label)
