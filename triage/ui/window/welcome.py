"""What an empty database shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from triage.ui.menus import Actions
from triage.ui.widgets import icons
from triage.ui.widgets.basic import STRETCH, Button, Text, column, row, scrolling


class Welcome(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        emblem = Text(centred=True)
        emblem.setPixmap(icons.application_icon().pixmap(96, 96))
        self.import_files = Button("Import messages…", actions.import_files.trigger, "primary", "import")
        self.samples = Button("Try sample messages", actions.samples.trigger)
        for button in (self.import_files, self.samples):
            button.setProperty("large", True)
        folder = Button("Import a folder…", actions.import_folder.trigger, "link")
        parts = (
            emblem,
            Text("Sort your mail and SMS, one key at a time", "title", centred=True),
            Text(
                "Drop a mailbox or a phone backup here, answer a few questions, and the rest sorts itself.\n"
                "Nothing leaves this computer.",
                centred=True,
            ),
            row(STRETCH, self.import_files, self.samples, STRETCH, spacing=10, margins=(0, 14, 0, 0)),
            row(STRETCH, folder, STRETCH),
            Text(
                "Reads Gmail Takeout, Thunderbird, Apple Mail, Android and iPhone backups, and CSV.\n"
                "The samples are invented: model-written and model-labelled. Removing them removes all they taught.",
                "quiet",
                centred=True,
            ),
        )
        middle = column(STRETCH, *parts, STRETCH, spacing=10, margins=(30, 10, 30, 40))
        area = scrolling(middle, "Welcome")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(area))
        self.setFocusProxy(self.import_files)
