"""Says which of an account's folders is which."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from triage.actions.accounts import account as saved
from triage.actions.accounts import folders, managing
from triage.actions.accounts.account import Account
from triage.actions.accounts.folders import CHOOSABLE_ROLES, FolderChoice, Role
from triage.engine.core import Engine
from triage.ui import phrases
from triage.ui.accounts.forms import ServerDialog, form
from triage.ui.background import SerialWorker
from triage.ui.widgets.basic import Text

_USES = "Mail in Junk counts as spam, and mail in Archive as good. Of Sent, Triage keeps only whom you wrote to."


class FoldersDialog(ServerDialog):
    saved = Signal()

    def __init__(self, parent: QWidget, engine: Engine, worker: SerialWorker, account: Account) -> None:
        super().__init__(parent, f"Folders of {account.address}", worker, "Save")
        self._engine, self._account = engine, account
        self._choice: FolderChoice | None = None
        self.roles = {role: QComboBox() for role in CHOOSABLE_ROLES}
        self.question = Text(role="note")
        self.question.hide()
        self.lay_out(
            self.question, Text(_USES, "quiet"), form(*((role.title(), box) for role, box in self.roles.items()))
        )
        self.submit()

    def submit(self) -> None:
        engine, account = self._engine, self._account
        if not (choice := self._choice):
            self.attempt("Asking the server…", partial(managing.folder_choice, engine, account), self._show)
            return
        chosen = {role.value: box.currentData() for role, box in self.roles.items()}

        def save() -> None:
            settings = replace(saved.current(engine, account.id).settings, chosen_folders=chosen)
            folders.check_exist(settings, choice.names)
            managing.change(engine, account, settings)

        self.attempt("", save, self._finish)

    def _show(self, choice: FolderChoice) -> None:
        self._choice = choice
        for role, box in self.roles.items():
            _offer(box, choice.names, choice.by_role.get(role))
        if Role.JUNK not in choice.by_role:
            self.question.say("Triage could not tell which folder holds spam. Choose it here.")
        self.fit()

    def _finish(self, _: None) -> None:
        self.accept()
        self.saved.emit()


def _offer(box: QComboBox, names: list[str], chosen: str | None) -> None:
    box.addItem("None", "")
    for name in names:
        box.addItem(phrases.visible(name), name)
    box.setCurrentIndex(max(box.findData(chosen), 0))
