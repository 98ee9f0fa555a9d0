"""Lists the accounts, says how each is doing, and changes its settings."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QListWidget, QSpinBox, QWidget

from triage.actions.accounts.account import Account
from triage.ui import phrases
from triage.ui.accounts.forms import MARGINS
from triage.ui.dialogs import boxes
from triage.ui.dialogs.boxes import Dialog
from triage.ui.widgets.basic import STRETCH, Button, Line, Placeholder, Text, column, panel, row, rule

if TYPE_CHECKING:
    from triage.ui.accounts.commands import AccountCommands

_CARE = (
    "While Triage is open, and only what it is sure of. It leaves mail from people whom you have written to, and asks "
    "first if there is far more than usual. Past moves takes any move back."
)


class AccountsDialog(Dialog):
    def __init__(self, parent: QWidget, commands: "AccountCommands") -> None:
        super().__init__(parent, "Mail accounts", 46, 22)
        self._commands = commands
        self._shown: list[Account] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Accounts")
        self.list.setProperty("role", "framed")
        self.title, self.state, self.problem = Line(role="heading"), Text(role="quiet"), Text(role="error")
        self.moves_spam = QCheckBox("&Move new spam to Junk by itself")
        self.newest = QSpinBox(minimum=1, maximum=10**8, singleStep=1000)
        self.newest.setGroupSeparatorShown(True)
        self.newest.setAccessibleName("Mails to fetch from each folder")
        self.folders = Button("&Folders…", lambda: commands.choose_folders(self._account))
        self.sign_in = Button("&Sign in again…", lambda: commands.sign_in(self._account))
        self.remove = Button("&Remove…", self._confirm_removal)
        fetch = row(
            Text("Fetch the newest", wrap=False), self.newest, Text("mails of each folder", wrap=False), STRETCH
        )
        buttons = row(self.folders, self.sign_in, self.remove, STRETCH)
        parts = self.title, self.state, self.problem, rule(), self.moves_spam, Text(_CARE, "quiet"), fetch
        self._details = panel(column(*parts, STRETCH, buttons, spacing=10))
        self._empty = Placeholder("No account yet", "Add one, and Triage sorts your real inbox.")
        body = row(self.list, self._details, self._empty, spacing=18)
        for index, share in enumerate((1, 2, 2)):
            body.setStretch(index, share)
        foot = row(Button("&Add an account…", commands.add), STRETCH, Button("Close", self.accept))
        self.setLayout(column(body, foot, spacing=14, margins=MARGINS))
        self.list.currentRowChanged.connect(self._show_details)
        self.moves_spam.clicked.connect(lambda is_on: self._change(moves_new_spam=is_on))
        self.newest.editingFinished.connect(lambda: self._change(newest=self.newest.value()))
        commands.changed.connect(self._load)
        self._load()

    @property
    def _account(self) -> Account:
        return self._shown[self.list.currentRow()]

    def _load(self) -> None:
        accounts, problems = self._commands.accounts, self._commands.problems
        is_same = [one.id for one in accounts] == [one.id for one in self._shown]
        self._shown = accounts
        if not is_same:
            self.list.clear()
            self.list.addItems([account.address for account in accounts])
            self.list.setCurrentRow(next((index for index, one in enumerate(accounts) if one.id in problems), 0))
        self._show_details()

    def _show_details(self) -> None:
        has_one = 0 <= self.list.currentRow() < len(self._shown)
        self._details.setVisible(has_one)
        self._empty.setVisible(not has_one)
        if not has_one:
            return
        account = self._account
        when = account.synced_at and phrases.long_date(datetime.fromtimestamp(account.synced_at, UTC))
        synced = f"Last synced {when}" if when else "Not fully synced yet"
        self.title.setText(account.address)
        self.state.setText(phrases.visible(f"{account.login.server}\n{synced}"))
        self.problem.say(phrases.visible(self._commands.problems.get(account.id, "")))
        self.moves_spam.setChecked(account.settings.moves_new_spam)
        if not self.newest.hasFocus():
            self.newest.setValue(account.settings.newest)

    def _change(self, **values: Any) -> None:
        if self._shown and replace(self._account.settings, **values) != self._account.settings:
            self._commands.change(self._account, **values)

    def _confirm_removal(self) -> None:
        account = self._account
        detail = (
            "Triage forgets the account and its password. Nothing on the server is touched, and the mail that was "
            "fetched stays here with its labels until you remove it from the sidebar."
        )
        boxes.confirm(self, f"Remove {account.address}?", detail, "Remove", partial(self._commands.remove, account))
