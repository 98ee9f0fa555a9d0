"""Says which of an account's folders is which, and ties the user's own to categories."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from triage.actions.accounts import account as saved
from triage.actions.accounts import managing
from triage.actions.accounts.account import Account
from triage.actions.accounts.folders import CHOOSABLE_ROLES, FolderChoice, Role
from triage.ui import phrases
from triage.ui.accounts.forms import ServerDialog, add_row, form
from triage.ui.background import SerialWorker
from triage.ui.session import Session
from triage.ui.widgets.basic import STRETCH, Button, Text, column, panel, row, scrolling

_USES = "Mail in Junk counts as spam, and mail in Archive as good. Of Sent, Triage keeps only whom you wrote to."
_TIES = (
    "Tie a folder of your own to a category, and the mail in it teaches that category. Tidy then also files mail "
    "there when it is sure."
)
_MOST_ROWS_SHOWN = 6


class FoldersDialog(ServerDialog):
    saved = Signal()

    def __init__(self, parent: QWidget, session: Session, worker: SerialWorker, account: Account) -> None:
        super().__init__(parent, f"Folders of {account.address}", worker, "Save")
        self._session, self._account = session, account
        self._choice: FolderChoice | None = None
        self.roles = {role: QComboBox() for role in CHOOSABLE_ROLES}
        self.ties: dict[str, QComboBox] = {}
        self.question, self._tie_form = Text(role="note"), form()
        self._tie_form.setContentsMargins(0, 0, 0, 0)
        self._tie_list = scrolling(self._tie_form, "Your own folders")
        self.tie_all = Button("A category for each", self._tie_all, "link")
        heading = row(Text("Your own folders", "strong"), STRETCH, self.tie_all)
        self._own = panel(column(heading, Text(_TIES, "quiet"), self._tie_list))
        roles = form(*((role.title(), box) for role, box in self.roles.items()))
        self.lay_out(self.question, Text(_USES, "quiet"), roles, self._own)
        self.question.hide()
        self._own.hide()
        self.submit()

    def submit(self) -> None:
        engine, account = self._session.engine, self._account
        if not (choice := self._choice):
            self.attempt("Asking the server…", partial(managing.folder_choice, engine, account), self._show)
            return
        # A role that is left as it was found stays open, in case its folder is made later.
        picked = {role: box.currentData() for role, box in self.roles.items()}
        changed = {role for role, name in picked.items() if name != choice.by_role.get(role, "")}
        chosen = {
            role.value: picked[role] for role in picked if role in changed or role in account.settings.chosen_folders
        }
        ties = {folder: box.currentData() for folder, box in self.ties.items()}

        def save() -> None:
            settings = saved.current(engine, account.id).settings
            settings = replace(settings, chosen_folders=settings.chosen_folders | chosen)
            managing.choose_folders(engine, account, choice, settings, ties)

        self.attempt("", save, self._finish)

    def _show(self, choice: FolderChoice) -> None:
        self._choice = choice
        for role, box in self.roles.items():
            _offer(box, {"None": ""} | {name: name for name in choice.names}, choice.by_role.get(role))
        if Role.JUNK not in choice.by_role:
            self.question.say("Triage could not tell which folder holds spam. Choose it here.")
        names = {one.id: one.name for one in self._session.snapshot.categories.by_id.values()}
        for folder, title in ({name: name for name in choice.categories} | choice.own).items():
            same = next((name for name in names.values() if name.casefold() == title.casefold()), None)
            first = {same: same} if same else {f"New category “{title}”": title}
            self.ties[folder] = box = QComboBox()
            options = {"Not synced": None} | first | {name: name for name in names.values()}
            _offer(box, options, names.get(choice.categories.get(folder) or 0))
            add_row(self._tie_form, phrases.visible(title[:40]), box)
        row_height = self.roles[Role.JUNK].sizeHint().height() + self._tie_form.verticalSpacing()
        self._tie_list.setFixedHeight(row_height * min(len(self.ties), _MOST_ROWS_SHOWN))
        self._own.setVisible(bool(self.ties))
        self.fit()

    def _tie_all(self) -> None:
        for box in self.ties.values():
            box.setCurrentIndex(box.currentIndex() or 1)

    def _finish(self, _: None) -> None:
        self.accept()
        self.saved.emit()


def _offer(box: QComboBox, options: Mapping[str, str | None], chosen: str | None) -> None:
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for text, value in options.items():
        box.addItem(phrases.visible(text), value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
