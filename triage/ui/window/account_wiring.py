"""Gives mail accounts their commands, their rows in the sidebar and their part in Clean up."""

from dataclasses import replace

from PySide6.QtCore import QObject

from triage.actions.browsing import View
from triage.ui.accounts.commands import AccountCommands
from triage.ui.destinations import Destination
from triage.ui.menus import Actions
from triage.ui.window.pages import Pages
from triage.ui.window.sidebar import Sidebar

PROBABLY_GOOD = Destination(
    "Probably good, in Junk",
    "rescue",
    view=View.ALL,
    is_ranked=True,
    doubts_labels=True,
    when_empty=("Nothing in Junk looks good", "Mail that your provider may have misjudged is listed here."),
    note="Press H on any that you want. Tidy then moves it back to the inbox.",
)


class AccountWiring(QObject):
    def __init__(self, accounts: AccountCommands, actions: Actions, pages: Pages, sidebar: Sidebar) -> None:
        super().__init__(accounts)
        self._accounts, self._actions, self._pages, self._sidebar = accounts, actions, pages, sidebar
        self._problems: dict[int, str] = {}
        for action, command in {
            actions.add_account: accounts.add,
            actions.accounts: accounts.manage,
            actions.refresh: accounts.sync,
            actions.tidy: accounts.tidy,
            actions.past_moves: accounts.show_moves,
        }.items():
            action.triggered.connect(lambda checked=False, command=command: command())
        sidebar.more_views, sidebar.describe_source = self._views, self._describe
        accounts.changed.connect(self._follow_changes)
        self._follow_changes()

    def is_account(self, source: Destination) -> bool:
        return any(account.id == source.source_id for account in self._accounts.accounts)

    def _views(self) -> list[Destination]:
        accounts = self._accounts
        view = replace(PROBABLY_GOOD, members=lambda: accounts.probably_good, count=len(accounts.probably_good))
        return [view] if accounts.accounts else []

    def _describe(self, source: Destination) -> Destination:
        if not self.is_account(source):
            return source
        return replace(source, icon="account", problem=self._accounts.problems.get(source.source_id or 0))

    def _follow_changes(self) -> None:
        accounts, banners = self._accounts, self._pages.banners
        for action in (self._actions.accounts, self._actions.past_moves):
            action.setEnabled(bool(accounts.accounts))
        self._pages.finish.show_accounts(len(accounts.accounts), accounts.to_tidy)
        self._sidebar.update_rows()
        if self._sidebar.current == PROBABLY_GOOD:
            self._pages.browse.refresh()
        if accounts.problems != self._problems:
            self._problems = dict(accounts.problems)
            said = [
                f"{one.address}: {accounts.problems[one.id]}"
                for one in accounts.accounts
                if one.id in accounts.problems
            ]
            banners.offer("accounts", said[0], {"Accounts…": accounts.manage}) if said else banners.withdraw("accounts")
