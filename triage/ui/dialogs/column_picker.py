"""Lets the user say which column of a table holds what."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QTableWidget, QTableWidgetItem, QWidget

from triage.formats import ReadOptions, TableInfo
from triage.ui import phrases
from triage.ui.widgets.basic import Text, column

_ROLES = "text", "label", "sender", "date"
_DATE_ORDERS = {"Automatic": None, "Day first": True, "Month first": False}


class ColumnPicker(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.sample = QTableWidget()
        self.sample.setAccessibleName("The first rows")
        self.sample.setProperty("role", "framed")
        self.sample.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.sample.setTabKeyNavigation(False)
        self.sample.setWordWrap(False)
        self.sample.verticalHeader().hide()
        self.sample.horizontalHeader().setStretchLastSection(True)
        self.sample.setFixedHeight(7 * self.fontMetrics().height())
        self.choices = {name: QComboBox() for name in (*_ROLES, "dates")}
        grid = QGridLayout()
        for place, (name, choice) in enumerate(self.choices.items()):
            choice.setAccessibleName("Order of dates" if name == "dates" else f"The {name} column")
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.activated.connect(self._pick)
            grid.addWidget(Text("Date order" if name == "dates" else name.title(), "quiet"), 0, place)
            grid.addWidget(choice, 1, place)
        self.choices["dates"].addItems(list(_DATE_ORDERS))
        self.setLayout(column(self.sample, grid))

    def show_table(self, table: TableInfo) -> None:
        header = [phrases.visible(name[:40]) for name in table.header]
        self.sample.setColumnCount(len(header))
        self.sample.setHorizontalHeaderLabels(header)
        self.sample.setRowCount(len(table.rows))
        for row, cells in enumerate(table.rows):
            for place, cell in enumerate(cells):
                self.sample.setItem(row, place, QTableWidgetItem(phrases.visible(" ".join(cell[:100].split()))))
        for name in _ROLES:
            chosen, choice = getattr(table.columns, name), self.choices[name]
            choice.clear()
            choice.addItems(["Choose…" if name == "text" else "None", *header])
            choice.setCurrentIndex(0 if chosen is None else chosen + 1)
        self.choices["dates"].setCurrentIndex(list(_DATE_ORDERS.values()).index(table.columns.day_first))

    def _pick(self) -> None:
        text, label, sender, date = (at - 1 if (at := self.choices[name].currentIndex()) else None for name in _ROLES)
        self.picked.emit(ReadOptions(text, label, sender, date, _DATE_ORDERS[self.choices["dates"].currentText()]))
