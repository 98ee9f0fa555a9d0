"""The list of categories, where they are made, named, coloured, ordered, merged and removed."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget

from triage.actions.categories import editing
from triage.actions.categories.editing import COLOURS, LONGEST_NAME, USUAL_NAMES, Category
from triage.actions.history import Edit
from triage.ui import phrases, theme
from triage.ui.categories.commands import KEYS
from triage.ui.session import Session
from triage.ui.widgets import chips
from triage.ui.widgets.basic import STRETCH, Button, Line, Text, card, column, panel, row, rule, scrolling

_ABOUT = (
    "Beside spam or ham, a message can have one category. Make a few, then select a message and press a category's "
    "number. Triage learns from each, and sorts the rest."
)
_MOST_ROWS = 12


class EditPage(QWidget):
    def __init__(self, session: Session, review: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self._categories: list[Category] = []
        self._patterns: list[str] = []
        self.new_name = _name_field("Name of a new category")
        self.new_name.returnPressed.connect(self._add)
        self.usual = {name: Button(f"+ {name}", partial(self._edit, editing.add, [name])) for name in USUAL_NAMES}
        adding = card(
            "Add a category",
            Text(_ABOUT, "quiet"),
            row(self.new_name, Button("Add", self._add)),
            row(*self.usual.values(), STRETCH),
        )

        self.list, self.name = _framed_list("Categories"), _name_field("Its name")
        self.list.currentRowChanged.connect(self._show_chosen)
        self.name.returnPressed.connect(self._rename)
        self.colours, self.heirs = QMenu(self), QMenu(self)
        self.colours.aboutToShow.connect(self._offer_colours)
        self.heirs.aboutToShow.connect(self._offer_heirs)
        self.colour, self.merge = Button("Colour…"), Button("Merge into…")
        for button, menu in ((self.colour, self.colours), (self.merge, self.heirs)):
            button.clicked.connect(partial(_drop_down, button, menu))
        self.up, self.down = Button("Up", partial(self._move, -1)), Button("Down", partial(self._move, 1))
        self.remove = Button("Remove", lambda: self._edit(editing.remove, self._chosen.id))
        self._editing = card(
            "Your categories",
            row(self.name, Button("Rename", self._rename)),
            row(self.up, self.down, self.colour, STRETCH, self.merge, self.remove),
            self.list,
            Text("Removing a category keeps its messages. Every change here can be undone.", "quiet"),
        )

        self.rules, self.remove_rule = _framed_list("Rules"), Button("Remove the rule", self._remove_rule)
        self._ruling = card("Rules", self.rules, row(STRETCH, self.remove_rule))
        self.review = Button("Start sorting", review, "primary")
        cards = panel(column(adding, self._editing, self._ruling, STRETCH, spacing=14))
        cards.setMaximumWidth(46 * self.fontMetrics().height())
        top = row(Line("Categories", "heading"), STRETCH, self.review, margins=(20, 10, 20, 10))
        self.setLayout(column(top, rule(), scrolling(row(cards, margins=(20, 16, 20, 20)), "Categories"), spacing=0))
        # Not the field, which would take Undo and every plain key for itself.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.changed.connect(self._load)
        theme.current.changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    @property
    def _chosen(self) -> Category:
        return self._categories[self.list.currentRow()]

    def _edit(self, action: Callable[..., Edit], *arguments: object) -> None:
        self._session.edit(partial(action, self._session.engine, *arguments))

    def _load(self) -> None:
        if not self.isVisible():
            return
        snapshot = self._session.snapshot.categories
        chosen, earlier_row = self._categories and self._chosen, self.list.currentRow()
        self._categories, table = list(snapshot.by_id.values()), snapshot.table.categories
        filed = np.bincount(table.filed[table.filed > 0], minlength=max(snapshot.by_id, default=0) + 1)
        items = []
        for key, category in enumerate(self._categories, 1):
            guessed = snapshot.counts[category.id] - filed[category.id]
            parts = phrases.visible(category.name), f"key {key}" * (key <= KEYS), f"{filed[category.id]:,} filed"
            text = "  ·  ".join(filter(None, (*parts, f"{guessed:,} sorted by Triage" * bool(guessed))))
            items.append(QListWidgetItem(chips.dot(chips.colour_of(category)), text))
        ids = list(snapshot.by_id)
        _fill(self.list, items, ids.index(chosen.id) if chosen and chosen.id in ids else earlier_row)
        if self._categories:
            self._show_chosen(keep_typing=chosen == self._chosen)

        self._patterns = list(table.rules)
        rules = (f"Always {snapshot.by_id[one].name} from {pattern}" for pattern, one in table.rules.items())
        _fill(self.rules, [QListWidgetItem(phrases.visible(text)) for text in rules], self.rules.currentRow())
        for name, button in self.usual.items():
            button.setHidden(table.named(name) is not None)
        self._editing.setHidden(not self._categories)
        self._ruling.setHidden(not self._patterns)
        self.review.setEnabled(len(self._categories) > 0)

    def _show_chosen(self, *_: object, keep_typing: bool = False) -> None:
        if not keep_typing:
            self.name.setText(self._chosen.name)
        self.up.setEnabled(self.list.currentRow() > 0)
        self.down.setEnabled(self.list.currentRow() < len(self._categories) - 1)
        self.merge.setEnabled(len(self._categories) > 1)

    def _add(self) -> None:
        if name := self.new_name.text().strip():
            self.new_name.clear()
            self._edit(editing.add, [name])
        self.new_name.setFocus()

    def _rename(self) -> None:
        if self.name.text() == self._chosen.name:
            self.name.setFocus()
            self.name.selectAll()
        else:
            self._edit(editing.rename, self._chosen.id, self.name.text())
            self.list.setFocus()

    def _move(self, step: int) -> None:
        self._edit(editing.move, self._chosen.id, self.list.currentRow() + 1 + step)

    def _remove_rule(self) -> None:
        self._edit(editing.set_rules, [self._patterns[self.rules.currentRow()]], None)

    def _offer_colours(self) -> None:
        self.colours.clear()
        for colour in COLOURS:
            recolour = partial(self._edit, editing.recolour, self._chosen.id, colour)
            chips.add_choice(self.colours, chips.shade(colour), colour.title(), recolour)

    def _offer_heirs(self) -> None:
        self.heirs.clear()
        for heir in (category for category in self._categories if category != self._chosen):
            merge = partial(self._edit, editing.remove, self._chosen.id, heir.id)
            chips.add_choice(self.heirs, chips.colour_of(heir), chips.label_of(heir), merge)


def _name_field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name, maxLength=LONGEST_NAME)
    field.setAccessibleName(name)
    return field


def _framed_list(name: str) -> QListWidget:
    framed = QListWidget()
    framed.setAccessibleName(name)
    framed.setProperty("role", "framed")
    framed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return framed


def _fill(framed: QListWidget, items: list[QListWidgetItem], current: int) -> None:
    scrolled = framed.verticalScrollBar().value()
    framed.blockSignals(True)
    framed.clear()
    for item in items:
        framed.addItem(item)
    framed.setFixedHeight(min(len(items), _MOST_ROWS) * max(framed.sizeHintForRow(0), 0) + 8)
    framed.doItemsLayout()
    framed.verticalScrollBar().setValue(scrolled)
    framed.setCurrentRow(min(max(current, 0), len(items) - 1))
    framed.blockSignals(False)


def _drop_down(button: Button, menu: QMenu, *_: object) -> None:
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
