"""What an empty database shows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from triage.ui.menus import Actions
from triage.ui.widgets import icons
from triage.ui.widgets.basic import STRETCH, Button, Page, Text, card, column, panel, row, scrolling
from triage.ui.window import help

_WIDTH = 48  # in line heights


class Welcome(Page):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        emblem = Text(wrap=False)
        emblem.setPixmap(icons.application_icon().pixmap(72, 72))
        introduction = column(
            Text("Sort your mail and SMS, one key at a time", "title"),
            Text("Answer a few questions, and Triage sorts the rest into spam and ham. Ham is all that is not spam."),
            spacing=4,
        )
        self.add_account = Button("Add an account…", actions.add_account.trigger, "primary")
        self.import_files = Button("Import a file…", actions.import_files.trigger, "primary")
        self.samples = Button("Try the samples", actions.samples.trigger)
        folder = Button("Folder…", actions.import_folder.trigger)
        folder.setAccessibleName("Import a folder")
        self._ways = row(spacing=12)
        for title, detail, buttons in (
            ("Your inbox", "Triage reads it from your mail server, and moves spam when you ask.", [self.add_account]),
            (
                "A mailbox or phone backup",
                "Drop it here. It is never changed or sent anywhere.",
                [self.import_files, folder],
            ),
            ("Just looking?", "Invented messages, model-written and model-labelled.", [self.samples]),
        ):
            self._ways.addWidget(card(title, Text(detail, "quiet"), STRETCH, row(*buttons, STRETCH)), 1)
        self.guide = help.export_guide()
        top = row(emblem, introduction, spacing=16)
        top.setStretch(1, 1)
        self._middle = panel(column(top, self._ways, card("How to get your messages", self.guide), spacing=16))
        area = scrolling(
            column(STRETCH, row(STRETCH, self._middle, STRETCH), STRETCH, margins=(24, 16, 24, 16)), "Welcome"
        )
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(area))
        self.first_focus = self.import_files

    def resizeEvent(self, event: QResizeEvent) -> None:
        widest, room = _WIDTH * self.fontMetrics().height(), self.width() - 80
        self._middle.setFixedWidth(max(min(widest, room), 0))
        self._ways.setDirection(
            QBoxLayout.Direction.LeftToRight if room > 0.85 * widest else QBoxLayout.Direction.TopToBottom
        )
