"""The frame of one insight."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from triage.ui.widgets.basic import STRETCH, Text, column, panel


class Card(QFrame):
    """Shows its picture or, when there is too little to go by, a sentence in its place."""

    def __init__(self, title: str, caption: str, *parts: QWidget | QLayout) -> None:
        super().__init__()
        self.setObjectName("card")
        self.instead = Text(role="quiet")
        self.picture = panel(column(Text(caption, "quiet"), *parts))
        self.parts = column(
            Text(title, "heading"), self.instead, self.picture, STRETCH, spacing=4, margins=(16, 12, 16, 14)
        )
        self.setLayout(self.parts)
        self.say_instead("Measuring…")

    def say_instead(self, text: str | None) -> None:
        self.instead.say(text)
        self.picture.setHidden(bool(text))
