"""What the Message menu does, on whichever page is showing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from triage.actions import explaining, labelling
from triage.actions.browsing import View
from triage.actions.history import Edit
from triage.message import Label, clean_text
from triage.ui import theme
from triage.ui.browse.page import BrowsePage
from triage.ui.dialogs.boxes import Dialog
from triage.ui.menus import Actions
from triage.ui.message_page import MessagePage
from triage.ui.reader.highlighted_text import ShownText
from triage.ui.senders.page import SendersPage
from triage.ui.session import Session
from triage.ui.widgets.basic import column

_RAW_BYTES = 1_000_000


class MessageCommands:
    def __init__(self, session: Session, actions: Actions, showing: Callable[[], QWidget | None]) -> None:
        self._session, self._actions, self._showing = session, actions, showing
        commands: dict[QAction, Callable[[MessagePage], None]] = {
            actions.spam: partial(self._label, Label.SPAM, False),
            actions.ham: partial(self._label, Label.HAM, False),
            actions.spam_with_copies: partial(self._label, Label.SPAM, True),
            actions.ham_with_copies: partial(self._label, Label.HAM, True),
            actions.clear: lambda page: session.edit(partial(labelling.label, session.engine, page.targets(), None)),
            actions.keep: partial(self._confirm, False),
            actions.flip: partial(self._confirm, True),
            actions.skip: lambda page: page.move_on(None),
            actions.back: lambda page: page.go_back(),
            actions.always_spam: partial(self._set_rule, Label.SPAM),
            actions.always_ham: partial(self._set_rule, Label.HAM),
            actions.raw_source: _show_raw_source,
            actions.select_all: lambda page: page.select_all(),
        }
        for action, command in commands.items():
            action.triggered.connect(lambda checked=False, command=command: (page := self._page()) and command(page))

    def enable(self) -> None:
        actions, page = self._actions, self._page()
        has_targets, explained = bool(page and len(page.targets())), page and page.explained()
        for some, is_possible in (
            ((actions.spam, actions.ham, actions.spam_with_copies, actions.ham_with_copies), has_targets),
            ((actions.clear, actions.skip), has_targets),
            ((actions.keep, actions.flip), has_targets and _checks_labels(page)),
            ((actions.back,), page and page.can_go_back()),
            ((actions.always_spam, actions.always_ham), page and page.senders()),
            ((actions.raw_source,), explained),
            ((actions.export_selection,), has_targets),
            ((actions.export_view,), isinstance(page, BrowsePage)),
            ((actions.select_all,), isinstance(page, BrowsePage | SendersPage)),
        ):
            for action in some:
                action.setEnabled(bool(is_possible))

    def _page(self) -> MessagePage | None:
        return page if isinstance(page := self._showing(), MessagePage) else None

    def _label(self, label: Label, with_copies: bool, page: MessagePage) -> None:
        engine, ids, confirmed = self._session.engine, page.targets(), _checks_labels(page)

        def make() -> Edit:
            chosen = explaining.with_near_copies(engine, engine.snapshot(), ids) if with_copies else ids
            return labelling.label(engine, chosen, label, confirmed=confirmed)

        page.move_on(label)
        self._session.edit(make)

    def _confirm(self, flip: bool, page: MessagePage) -> None:
        self._session.edit(partial(labelling.confirm, self._session.engine, page.targets(), flip=flip))
        page.move_on(None)

    def _set_rule(self, label: Label, page: MessagePage) -> None:
        self._session.edit(partial(labelling.set_rules, self._session.engine, page.senders(), label))


def _checks_labels(page: MessagePage | None) -> bool:
    return isinstance(page, BrowsePage) and page.query.view is View.SUSPECTS


def _show_raw_source(page: MessagePage) -> None:
    if explained := page.explained():
        raw = explained.message.raw
        source = explained.message.text if raw is None else clean_text(raw[:_RAW_BYTES].decode(errors="replace"))
        dialog, text = Dialog(page, "Raw source", 46, 32), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        text.setAccessibleName("Raw source")
        text.setStyleSheet(f"font: {theme.font(0.95).pointSizeF():.1f}pt monospace")
        text.setPlainText(ShownText(source).text)
        dialog.setLayout(column(text, margins=(10, 10, 10, 10)))
        dialog.open()
