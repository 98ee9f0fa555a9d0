"""The Categories menu and its keys, which act on whichever page is showing."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from triage.actions.browsing import Ids
from triage.actions.categories import editing
from triage.actions.categories.editing import Category
from triage.actions.history import Edit
from triage.actions.wording import counted
from triage.engine.core import Change
from triage.engine.snapshot import Snapshot
from triage.ui import theme
from triage.ui.categories.picker import Picker
from triage.ui.message_page import MessagePage
from triage.ui.session import Notice, Session
from triage.ui.widgets import chips

KEYS = 9


class CategoryCommands(QObject):
    filing = Signal(object, object)  # the page, and the id of the category or None, just before the edit

    def __init__(self, window: QWidget, session: Session, menu: QMenu, showing: Callable[[], QWidget]) -> None:
        super().__init__(window)
        self._window, self._session, self._menu, self._showing = window, session, menu, showing
        self._categories: list[Category] = []
        self._before_edits: Snapshot | None = None
        self._edited: list[Ids] = []
        self._said = ""
        self.keys = [self._add("", str(number + 1), partial(self._file_by_key, number)) for number in range(KEYS)]
        self.no_category = self._add("&No category", "0", partial(self.file, None))
        self.pick = self._add("&File under…", "G", self._pick)
        self.for_sender, self.for_list = menu.addMenu("Always for this &sender"), menu.addMenu("Always for this &list")
        for rules in (self.for_sender, self.for_list):
            rules.aboutToShow.connect(self._offer_rules)
        menu.addSeparator()
        self.review = self._add("&Review categories", "Ctrl+G")
        self.edit = self._add("Add or &edit categories")
        self.export = self._add("E&xport each category…")
        session.changed.connect(self._follow_changes)
        session.edited.connect(self._note_edit)
        theme.current.changed.connect(self._name_keys)
        self._name_keys()

    def file(self, category: Category | None) -> None:
        """File the page's messages, and go on to the next."""
        if (page := self._page()) and len(ids := page.targets()):
            category_id = category.id if category else None
            self.filing.emit(page, category_id)
            self._session.edit(partial(editing.file, self._session.engine, ids, category_id))

    def enable(self) -> None:
        page = self._page()
        has_targets = bool(page and len(page.targets()))
        for action in (*self.keys, self.no_category, self.pick):
            action.setEnabled(has_targets)
        explained = page and page.explained()
        self.for_sender.menuAction().setEnabled(bool(page and page.senders()))
        self.for_list.menuAction().setEnabled(bool(explained and editing.list_patterns(explained.message)))

    def _add(self, text: str, key: str = "", command: Callable[[], object] | None = None) -> QAction:
        action = QAction(text, self._window, autoRepeat=False)  # a held key must not file a whole list
        action.setShortcut(QKeySequence(key))
        action.setMenuRole(QAction.MenuRole.NoRole)
        if command:
            action.triggered.connect(lambda: command())
        self._menu.addAction(action)
        self._window.addAction(action)
        return action

    def _page(self) -> MessagePage | None:
        return page if isinstance(page := self._showing(), MessagePage) else None

    def _name_keys(self) -> None:
        self._categories = list(self._session.snapshot.categories.by_id.values())
        for number, action in enumerate(self.keys):
            action.setVisible(number < len(self._categories))
        for action, category in zip(self.keys, self._categories, strict=False):
            action.setText(chips.label_of(category))
            action.setIcon(chips.dot(chips.colour_of(category)))
        for action in (
            self.no_category,
            self.for_sender.menuAction(),
            self.for_list.menuAction(),
            self.review,
            self.export,
        ):
            action.setVisible(bool(self._categories))
        self.enable()

    def _file_by_key(self, number: int) -> None:
        self.file(self._categories[number])

    def _pick(self) -> None:
        def choose(name: str) -> None:
            if np.array_equal(page.targets(), ids):
                self.filing.emit(page, next((one.id for one in self._categories if one.name == name), 0))
            self._session.edit(partial(editing.file_in_new, self._session.engine, ids, name))

        if (found := self._page()) is not None:
            page, ids = found, found.targets()
            Picker(self._window, self._categories, choose).open()

    def _offer_rules(self) -> None:
        page = self._page()
        self._fill_rules(self.for_sender, page.senders() if page else [])
        explained = page and page.explained()
        self._fill_rules(self.for_list, editing.list_patterns(explained.message) if explained else [])

    def _fill_rules(self, menu: QMenu, senders: list[str]) -> None:
        menu.clear()
        for category in self._categories:
            make = partial(editing.set_rules, self._session.engine, senders, category.id)
            chips.add_choice(
                menu, chips.colour_of(category), chips.label_of(category), partial(self._session.edit, make)
            )

    def _note_edit(self, edit: Edit, said: str, before: Snapshot) -> None:
        if Change.CATEGORIES in edit.changed:
            self._before_edits, self._said = self._before_edits or before, said
            self._edited.append(edit.ids)
            self._follow_changes()
        else:  # the status line is about something else now
            self._before_edits, self._edited = None, []

    def _follow_changes(self) -> None:
        snapshot = self._session.snapshot
        if list(snapshot.categories.by_id.values()) != self._categories:
            self._name_keys()
        self.edit.setEnabled(len(snapshot.table.ids) > 0)
        if self._before_edits and snapshot.categories.is_fresh:
            moved = snapshot.categories.moved_since(self._before_edits.categories, np.concatenate(self._edited))
            self._before_edits, self._edited = None, []
            if len(moved):
                said = f"{self._said} {counted(len(moved), 'other message')} changed category."
                self._session.notice.emit(Notice(said, moved, can_undo=True))
