"""Shows what some files hold, and asks how to label it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QListWidget, QRadioButton, QWidget

from triage.actions import preview as previewing
from triage.actions.importing import Labelling, Request
from triage.actions.preview import Preview
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.formats import ReadOptions
from triage.message import Label, clean_text
from triage.ui import phrases
from triage.ui.background import SerialWorker
from triage.ui.categories.import_offer import ImportOffer
from triage.ui.dialogs.boxes import Dialog
from triage.ui.dialogs.column_picker import ColumnPicker
from triage.ui.widgets.basic import STRETCH, Text, column, row, scrolling


class ImportDialog(Dialog):
    requested = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        engine: Engine,
        worker: SerialWorker,
        paths: Sequence[Path],
        category_names: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, "Import", 34, 20)
        self._engine, self._worker, self._paths = engine, worker, paths
        self._previews: dict[int, Preview] = {}
        self._columns: dict[int, ReadOptions] = {}
        self._is_open = True

        self.files = QListWidget()
        self.files.setAccessibleName("Files")
        self.files.setProperty("role", "framed")
        self.files.addItems([f"{_name(path)}\nLooking…" for path in paths])
        self.files.setCurrentRow(0)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setFixedHeight(min(len(paths), 3) * self.files.sizeHintForRow(0) + 8)
        self.files.currentRowChanged.connect(self._show_chosen)
        self.problem, self.picker = Text(role="error"), ColumnPicker()
        self.picker.picked.connect(self._pick_columns)

        self.marks, self.rest_is_ham = QRadioButton("By the file's own &marks"), QCheckBox("and treat the &rest as ham")
        self.all_spam, self.all_ham = QRadioButton("All as &spam"), QRadioButton("All as &ham")
        self.none = QRadioButton("&No labels: I will answer questions")
        self.marks.setChecked(True)
        self.marks.toggled.connect(self.rest_is_ham.setEnabled)
        self.categories = ImportOffer(category_names)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.start = self.buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.start.setDefault(True)
        self.buttons.accepted.connect(self._request)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(self._close)

        question = Text("How should these messages be labelled?", "strong")
        choices = self.marks, row(self.rest_is_ham, margins=(24, 0, 0, 0)), self.all_spam, self.all_ham, self.none
        form = column(
            self.files,
            self.problem,
            self.picker,
            question,
            column(*choices, spacing=4),
            self.categories,
            STRETCH,
            spacing=12,
        )
        self.setLayout(column(scrolling(form, "Import"), self.buttons, spacing=12, margins=(18, 18, 18, 14)))
        for place in range(len(paths)):
            self._look(place)
        self._show_chosen()

    def _look(self, place: int) -> None:
        def look() -> Preview | None:
            return (
                previewing.preview(self._engine, self._paths[place], self._columns.get(place))
                if self._is_open
                else None
            )

        self._previews.pop(place, None)
        self._worker.run(look, partial(self._show_preview, place))

    def _show_preview(self, place: int, preview: Preview | None) -> None:
        if not (preview and self._is_open):
            return
        self._previews[place] = preview
        self.files.item(place).setText(f"{_name(preview.path)}\n{_found(preview)}")
        if place == self.files.currentRow() or len(self._previews) == len(self._paths):
            self._show_chosen()

    def _show_chosen(self) -> None:
        preview, previews = self._previews.get(self.files.currentRow()), self._previews.values()
        self.problem.say(phrases.visible(str(preview.error)) if preview and preview.error else None)
        self.picker.setHidden(not (preview and preview.table))
        if preview and preview.table:
            self.picker.show_table(preview.table)
            wanted = min(30 * self.fontMetrics().height(), self.screen().availableGeometry().height())
            self.resize(self.width(), max(self.height(), wanted))
        # A long mailbox may have its spam further on.
        self.rest_is_ham.setHidden(not any(one.has_junk_folder or "Gmail Takeout" in one.formats for one in previews))
        self.categories.show_tags(sum((one.tags for one in previews if one.tags), Counter()))
        self.start.setEnabled(len(previews) == len(self._paths) and any(one.error is None for one in previews))

    def _pick_columns(self, columns: ReadOptions) -> None:
        self._columns[self.files.currentRow()] = columns
        self.start.setEnabled(False)
        self._look(self.files.currentRow())

    def _request(self) -> None:
        if self.marks.isChecked():
            how = Labelling(True, Label.HAM if self.rest_is_ham.isChecked() else None)
        else:
            how = Labelling(
                False, Label.SPAM if self.all_spam.isChecked() else Label.HAM if self.all_ham.isChecked() else None
            )
        filing = self.categories.filing()
        self.requested.emit(
            [Request(path, how, self._columns.get(place), filing=filing) for place, path in enumerate(self._paths)]
        )
        self.accept()

    def _close(self) -> None:
        self._is_open = False


def _name(path: Path) -> str:
    return phrases.visible(clean_text(path.name or str(path)))


def _found(preview: Preview) -> str:
    if preview.error:
        return "Needs your choice" if preview.table else "Cannot be imported"
    size = counted(preview.found, "message") if preview.is_whole else f"at least {counted(preview.found, 'message')}"
    marks = f"{preview.spam:,} marked spam, {preview.ham:,} ham" if preview.spam + preview.ham else "no marks"
    return " · ".join([", ".join(preview.formats), size, marks + " so far" * (not preview.is_whole)])
