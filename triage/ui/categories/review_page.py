"""Review's mode for categories: one question at a time, with the likeliest answers first."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from triage.actions.browsing import Ids
from triage.actions.categories import questions
from triage.actions.categories.editing import Category
from triage.actions.categories.questions import CategoryQueue
from triage.actions.history import Edit
from triage.actions.review.question_queue import Questions
from triage.actions.wording import percent
from triage.engine.core import Change
from triage.message import Label
from triage.ui import phrases, theme
from triage.ui.categories.commands import KEYS, CategoryCommands
from triage.ui.menus import Actions
from triage.ui.message_page import ReaderPage
from triage.ui.reader.reader import Reader
from triage.ui.review.progress_strip import ProgressStrip
from triage.ui.session import Session
from triage.ui.widgets import chips
from triage.ui.widgets.basic import STRETCH, ActionButton, Button, MenuButton, Placeholder, column, panel, row, rule
from triage.ui.widgets.search_field import ENTER_KEYS

_MOST_ANSWERS, _ANSWER_WIDTH = 5, 12  # the width in line heights
_WORTH_A_FIGURE = 0.05


class CategoryReviewPage(ReaderPage):
    def __init__(self, session: Session, actions: Actions, commands: CategoryCommands) -> None:
        super().__init__()
        self._session, self._commands, self._worker = session, commands, session.worker()
        self.queue, self.offered = CategoryQueue(), list[Category]()
        self._has_questions = True
        self._ranked: tuple[int | None, list[int]] = None, []  # a question, and its categories as first ranked
        self.strip = ProgressStrip("filed", "unsorted")
        more = MenuButton("More commands", "more", actions.category_menu)
        self.reader = Reader(session, "review", more, scale=1.4)
        self.reader.why.prefer_category(True)
        self.done = Placeholder()
        self._middle = QStackedWidget()
        self._middle.addWidget(self.done)
        self._middle.addWidget(self.reader)
        self.answers = [Button("Category", partial(self._answer, index)) for index in range(_MOST_ANSWERS)]
        for button in self.answers:
            button.setProperty("large", True)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        others = row(
            ActionButton(actions.back, "Back", icon="back"),
            STRETCH,
            ActionButton(commands.pick, "Another…"),
            ActionButton(commands.no_category, "No category"),
            STRETCH,
            ActionButton(actions.skip, "Skip", icon="skip"),
        )
        self._keys = panel(column(row(*self.answers), others, margins=(20, 9, 20, 9)))
        self._keys.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.strip, self._middle, rule(), self._keys, spacing=0))
        self._middle.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # it yields to the keys
        self.setFocusProxy(self.reader.text)
        accept = QShortcut(self.reader.text)
        accept.setContext(Qt.ShortcutContext.WidgetShortcut)
        accept.setAutoRepeat(False)
        accept.setKeys([QKeySequence(key) for key in ENTER_KEYS])
        accept.activated.connect(self.answers[0].click)
        self.reader.shown.connect(self._show_answers)
        theme.current.changed.connect(self._show_answers)
        session.changed.connect(self._follow_changes)
        session.undone.connect(self._take_back)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for button in self._keys.findChildren(ActionButton):
            button.set_compact(self.width() < 32 * self.fontMetrics().height())
        self._show_answers()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.queue.resume(self._session.snapshot)
            self._has_questions = True
            self._find_questions()
        self._show_question()

    def hideEvent(self, event: QHideEvent) -> None:
        self.reader.open(None)

    def targets(self) -> Ids:
        return np.array([] if self.queue.current is None else [self.queue.current], np.int64)

    def answered(self, category_id: int | None) -> None:
        self.queue.answer(category_id, self._session.snapshot)
        self._show_question()

    def move_on(self, given: Label | None) -> None:
        if given is not Label.HAM:  # good mail still needs its category
            self.queue.skip(self._session.snapshot)
            self._find_questions()
            self._show_question()

    def go_back(self) -> None:
        self.queue.go_back()
        self._show_question()

    def can_go_back(self) -> bool:
        return self.queue.can_go_back

    def _answer(self, index: int) -> None:
        self._commands.file(self.offered[index])

    def _take_back(self, edit: Edit) -> None:
        if Change.CATEGORIES in edit.changed:
            self.queue.take_back(edit.ids)
            self._show_question()

    def _follow_changes(self) -> None:
        if self.isVisible():
            self._find_questions()
            self._show_progress()
            self._show_answers()

    def _find_questions(self) -> None:
        snapshot = self._session.snapshot
        if snapshot.trained:
            self._worker.run_latest(partial(questions.upcoming, snapshot, list(self.queue.skipped)), self._refill)

    def _refill(self, found: Questions) -> None:
        self.queue.refill(found, self._session.snapshot)
        self._has_questions = bool(found)
        self._show_question()

    def _show_question(self) -> None:
        if not self.isVisible():
            return
        current = self.queue.current
        self.reader.open(current, next(iter(self.queue.waiting(self._session.snapshot)), None))
        self._middle.setCurrentWidget(self.done if current is None else self.reader)
        if self._has_questions:
            self.done.say("Choosing a question…")
        else:
            self.done.say("Nothing left to ask", "Every message is filed, is spam, or was skipped.")
        self._show_progress()
        self._show_answers()

    def _show_progress(self) -> None:
        snapshot = self._session.snapshot
        filed = int(np.count_nonzero(snapshot.table.categories.filed))
        self.strip.show_progress(filed, self.queue.unsure_count(snapshot), len(snapshot.table.ids), self.queue)

    def _show_answers(self) -> None:
        """Offer the likeliest first. Each keeps its key, and no retraining moves them under the pointer."""
        in_order, explained = list(self._session.snapshot.categories.by_id.values()), self.reader.explained
        about = explained.category if explained and explained.id == self.queue.current else None
        probabilities = {category.id: probability for category, probability in about.likeliest} if about else {}
        metrics = self.fontMetrics()
        room = min(max(self.width() // (_ANSWER_WIDTH * metrics.height()), 2), _MOST_ANSWERS)
        if self._ranked[0] != self.queue.current or not self._ranked[1]:
            self._ranked = self.queue.current, list(probabilities)
        place = {category_id: index for index, category_id in enumerate(self._ranked[1])}
        self.offered = sorted(in_order, key=lambda category: place.get(category.id, len(place)))[:room]
        for index, button in enumerate(self.answers):
            button.setHidden(index >= len(self.offered))
            button.setEnabled(index < len(self.offered) and self.queue.current is not None)
        for button, category in zip(self.answers, self.offered, strict=False):
            key, probability = in_order.index(category) + 1, probabilities.get(category.id, 0)
            hint = f"  ({key})" if key <= KEYS else "  (Enter)" * (button is self.answers[0])
            name, figure = phrases.visible(category.name), f"  {percent(probability)}"
            width = self.width() // len(self.offered) - 4 * metrics.height() - metrics.horizontalAdvance(hint)
            if probability >= _WORTH_A_FIGURE and metrics.horizontalAdvance(name + figure) <= width:
                name += figure
            button.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, width).replace("&", "&&") + hint)
            button.setIcon(chips.dot(chips.colour_of(category)))
            button.setToolTip(phrases.tooltip(category.name))
        self.targets_changed.emit()
