"""The strip that leads through Clean up. The first two steps are ordinary lists beneath it."""

from enum import IntEnum
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabBar

from triage.actions import cleaning_up
from triage.actions.browsing import View
from triage.actions.wording import counted
from triage.ui import destinations
from triage.ui.dialogs import boxes
from triage.ui.menus import Actions
from triage.ui.session import Session
from triage.ui.widgets.basic import STRETCH, Button, Text, column, filling, row


class Step(IntEnum):
    CHECK_SPAM = 0
    SETTLE_UNSURE = 1
    FINISH = 2


class CleanUpSteps(QFrame):
    step_chosen = Signal(object)  # the destination to show

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._session, self._next_step = session, actions.next_step
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Steps of Clean up")
        for title in ("1  Check spam", "2  Settle unsure", "3  Finish"):
            self.tabs.addTab(title)
        self.advice = Text()
        self.accept = Button("Accept the leanings…", self._offer_leanings, "link")
        self.next = Button("Next", actions.next_step.trigger, "primary")
        self.next.setToolTip(actions.next_step.shortcut().toString())
        advice = filling(row(self.advice, self.accept, margins=(7, 0, 0, 0)), self.advice)
        self.setLayout(column(row(self.tabs, STRETCH, self.next), advice, spacing=4, margins=(9, 6, 14, 8)))
        self.tabs.currentChanged.connect(self._show_step)
        actions.next_step.triggered.connect(lambda: self.tabs.setCurrentIndex(self.step + 1))
        session.changed.connect(self._advise)
        self._to_check = 0
        self.stop()

    @property
    def step(self) -> Step:
        return Step(self.tabs.currentIndex())

    def start(self) -> None:
        """Begin at the first step that has anything to do."""
        has_work = (
            len(cleaning_up.riskiest_spam(self._session.snapshot)) > 0,
            self._session.counts[View.UNSURE] > 0,
            True,
        )
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(has_work.index(True))
        self.tabs.blockSignals(False)
        self.show()
        self._show_step()

    def stop(self) -> None:
        self.hide()
        self._next_step.setEnabled(False)

    def _show_step(self) -> None:
        destination = destinations.CLEAN_UP if self.step is Step.FINISH else destinations.UNSURE
        if self.step is Step.CHECK_SPAM:
            riskiest = cleaning_up.riskiest_spam(self._session.snapshot)
            self._to_check = len(riskiest)
            destination = destinations.chosen_messages("Least certain spam", riskiest, is_ranked=True)
        self._next_step.setEnabled(self.step is not Step.FINISH)
        self.next.setHidden(self.step is Step.FINISH)
        self._advise()
        self.step_chosen.emit(destination)

    def _advise(self) -> None:
        if self.isHidden():
            return
        unsure = self._session.counts[View.UNSURE]
        self.accept.setVisible(
            self.step is Step.SETTLE_UNSURE and any(map(len, cleaning_up.leanings(self._session.snapshot)))
        )
        if self.step is Step.CHECK_SPAM:
            advice = "If a good message was called spam, it is likely here. Press H on any that you want."
            self.advice.say(advice if self._to_check else "No message is spam by the filter's verdict alone.")
        elif self.step is Step.SETTLE_UNSURE:
            self.advice.say(
                "Settle any with S or H. Whatever stays unsure is kept." if unsure else "Nothing is unsure."
            )
        else:
            self.advice.say("Nothing is deleted, and unsure messages are kept.")

    def _offer_leanings(self) -> None:
        leanings = cleaning_up.leanings(self._session.snapshot)
        detail = (
            f"This marks {counted(len(leanings.spam), 'message')} as spam and {len(leanings.ham):,} as ham, unread. "
            "Some will be wrong, so good mail may end up in junk. One Undo takes it all back."
        )
        accept = partial(self._session.edit, partial(cleaning_up.accept, self._session.engine, leanings))
        boxes.confirm(self, "Accept the filter's leanings?", detail, "Accept", accept)
