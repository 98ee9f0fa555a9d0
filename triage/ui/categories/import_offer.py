"""The part of the import dialog that offers to make categories of what the user has already sorted."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QListWidget, QListWidgetItem, QWidget

from triage.actions.categories.importing import MOST_CATEGORIES, Filing
from triage.actions.wording import counted, listed
from triage.ui import phrases
from triage.ui.widgets.basic import STRETCH, Text, column, row

_NAMED, _ROWS_SHOWN = 3, 5


class ImportOffer(QWidget):
    """It is empty until there is something to offer."""

    def __init__(self, category_names: Iterable[str]) -> None:
        super().__init__()
        self._unticked: set[str] = set()
        self.use_tags = QCheckBox("Make &categories of your own folders and labels")
        self._examples = Text(role="quiet")
        self.tags = QListWidget()
        self.tags.setAccessibleName("Folders and labels")
        self.tags.setProperty("role", "framed")
        self.tags.itemChanged.connect(self._tick)
        self.use_tags.toggled.connect(self._arrange)
        self._all_under, self.category = Text("File them all under", wrap=False), QComboBox()
        self.category.setAccessibleName("File them all under")
        self.category.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.category.setMinimumContentsLength(18)
        self.category.addItem("No one category")
        for name in category_names:
            self.category.addItem(phrases.visible(name), name)
        indented = column(self._examples, self.tags, margins=(24, 0, 0, 0))
        self.setLayout(column(self.use_tags, indented, row(self._all_under, self.category, STRETCH), spacing=4))
        self._arrange()

    def show_tags(self, counts: Counter[str]) -> None:
        """Take the folders and labels found so far, with how many messages have each."""
        self.tags.clear()
        for tag, count in counts.most_common(MOST_CATEGORIES):
            item = QListWidgetItem(f"{phrases.visible(tag[:200])}  ·  {counted(count, 'message')}")
            item.setData(Qt.ItemDataRole.UserRole, tag)
            item.setCheckState(Qt.CheckState.Unchecked if tag in self._unticked else Qt.CheckState.Checked)
            self.tags.addItem(item)
        names = [phrases.visible(tag[:40]) for tag, _ in counts.most_common(_NAMED)]
        self._examples.setText(listed([*names, f"{len(counts) - _NAMED:,} more"] if len(counts) > _NAMED else names))
        self.tags.setFixedHeight(min(len(counts), _ROWS_SHOWN) * self.tags.sizeHintForRow(0) + 8)
        self._arrange()

    def filing(self) -> Filing:
        if self.tags.count() and self.use_tags.isChecked():
            return Filing(use_tags=True, except_tags=frozenset(self._unticked))
        return Filing(self.category.currentData())

    def _tick(self, item: QListWidgetItem) -> None:
        tag = item.data(Qt.ItemDataRole.UserRole)
        self._unticked = self._unticked - {tag} | ({tag} if item.checkState() is Qt.CheckState.Unchecked else set())

    def _arrange(self) -> None:
        has_tags, has_categories = self.tags.count() > 0, self.category.count() > 1
        uses_tags = has_tags and self.use_tags.isChecked()
        self.use_tags.setHidden(not has_tags)
        self._examples.setHidden(uses_tags or not has_tags)
        self.tags.setHidden(not uses_tags)
        for widget in (self._all_under, self.category):
            widget.setHidden(uses_tags or not has_categories)
