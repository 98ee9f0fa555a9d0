"""Where to unsubscribe, as text to copy. Triage never contacts the address."""

from PySide6.QtWidgets import QApplication, QWidget

from triage.ui import phrases
from triage.ui.widgets.basic import Button, Line, filling, row


class Unsubscribe(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._address = ""
        self.address, self.copy = Line(role="quiet"), Button("Copy", self._copy, "link")
        self.copy.setAccessibleName("Copy the address to unsubscribe")
        self.setLayout(filling(row(Line("Unsubscribe", "strong"), self.address, self.copy), self.address))
        self.hide()

    def show_address(self, address: str | None) -> None:
        if (address or "") != self._address:
            self._address = address or ""
            self.address.setText(phrases.visible(self._address))
            self.copy.setText("Copy")
        self.setHidden(not address)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._address)
        self.copy.setText("Copied")
