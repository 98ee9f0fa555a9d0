"""The part of the import dialog that offers to make categories of what the user has already sorted."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from triage.actions.categories.importing import MOST_CATEGORIES, Filing
from triage.actions.wording import counted, listed
from triage.ui import phrases
from triage.ui.widgets import chips
from triage.ui.widgets.basic import STRETCH, Text, column, panel, row

_NAMED, _ROWS_SHOWN, _LONGEST_NAME = 3, 10, 40


class ImportOffer(QWidget):
    """It is empty until there is something to offer."""

    def __init__(self, category_names: Iterable[str]) -> None:
        super().__init__()
        self.use_tags = QCheckBox("Make &categories of your own folders and labels")
        self._examples = Text(role="quiet")
        self.tags: dict[str, QCheckBox] = {}
        self._boxes = column(spacing=4)
        self._tag_list = panel(self._boxes)
        self.use_tags.toggled.connect(self._make_room)
        self._all_under, self.category = Text("File them all under", wrap=False), QComboBox()
        self.category.setAccessibleName("File them all under")
        self.category.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.category.setMinimumContentsLength(18)
        self.category.addItem("No one category")
        for name in category_names:
            self.category.addItem(phrases.visible(name), name)
        indented = column(self._examples, self._tag_list, margins=(24, 0, 0, 0))
        self.setLayout(column(self.use_tags, indented, row(self._all_under, self.category, STRETCH), spacing=4))
        self._arrange()

    def show_tags(self, counts: Counter[str]) -> None:
        """Take the folders and labels found so far, with how many messages have each."""
        unticked = self._unticked()
        for box in self.tags.values():
            box.hide()
            box.deleteLater()
        self.tags = {}
        for tag, count in counts.most_common(MOST_CATEGORIES):
            name = phrases.visible(chips.shortened(tag, _LONGEST_NAME)).replace("&", "&&")
            self.tags[tag] = box = QCheckBox(f"{name}  ·  {counted(count, 'message')}")
            box.setChecked(tag not in unticked)
            self._boxes.addWidget(box)
        names = [phrases.visible(chips.shortened(tag, _LONGEST_NAME)) for tag, _ in counts.most_common(_NAMED)]
        self._examples.setText(listed([*names, f"{len(counts) - _NAMED:,} more"] if len(counts) > _NAMED else names))
        self._arrange()

    def filing(self) -> Filing:
        if self.tags and self.use_tags.isChecked():
            return Filing(use_tags=True, except_tags=self._unticked())
        return Filing(self.category.currentData())

    def _unticked(self) -> frozenset[str]:
        return frozenset(tag for tag, box in self.tags.items() if not box.isChecked())

    def _make_room(self, uses_tags: bool) -> None:
        self._arrange()
        if uses_tags:
            window, line = self.window(), self.fontMetrics().height()
            wanted = max(window.height(), (18 + 3 * min(len(self.tags), _ROWS_SHOWN) // 2) * line)
            window.resize(window.width(), min(wanted, self.screen().availableGeometry().height()))

    def _arrange(self) -> None:
        has_tags, has_categories = bool(self.tags), self.category.count() > 1
        uses_tags = has_tags and self.use_tags.isChecked()
        self.use_tags.setHidden(not has_tags)
        self._examples.setHidden(uses_tags or not has_tags)
        self._tag_list.setHidden(not uses_tags)
        for widget in (self._all_under, self.category):
            widget.setHidden(uses_tags or not has_categories)
