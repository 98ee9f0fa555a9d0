"""Lists the rules about senders, and removes them."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from triage.actions import labelling
from triage.ui import phrases
from triage.ui.dialogs.boxes import Dialog
from triage.ui.session import Session
from triage.ui.widgets.basic import STRETCH, Button, Text, column, row


class RulesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Sender rules", 28, 15)
        self._session = session
        self._patterns: list[str] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Rules")
        self.list.setProperty("role", "framed")
        self.remove = Button("&Remove", self._remove)
        how = Text("To add a rule, select a message or a sender, and press X (always spam) or A (always ham).", "quiet")
        self.setLayout(
            column(self.list, how, row(self.remove, STRETCH, Button("Close", self.accept)), margins=(16, 16, 16, 14))
        )
        session.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        rules = labelling.rules(self._session.engine)
        self._patterns = list(rules)
        self.list.clear()
        self.list.addItems([f"Always {label} from {phrases.visible(pattern)}" for pattern, label in rules.items()])
        self.list.setCurrentRow(0)
        self.remove.setEnabled(bool(rules))

    def _remove(self) -> None:
        self.remove.setEnabled(False)
        self._session.edit(
            partial(labelling.set_rule, self._session.engine, self._patterns[self.list.currentRow()], None)
        )
