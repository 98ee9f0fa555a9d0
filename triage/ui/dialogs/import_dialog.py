"""Shows what some files hold, and asks how to label it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from triage.actions import preview as previewing
from triage.actions.importing import Request
from triage.actions.preview import Preview
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.errors import Cancelled
from triage.formats import FolderInfo, ReadOptions
from triage.message import clean_text
from triage.ui import phrases
from triage.ui.background import SerialWorker
from triage.ui.dialogs.boxes import Dialog
from triage.ui.dialogs.category_offer import ImportOffer
from triage.ui.dialogs.column_picker import ColumnPicker
from triage.ui.dialogs.folder_picker import FolderPicker
from triage.ui.dialogs.label_choice import LabelChoice
from triage.ui.widgets.basic import STRETCH, Text, column, scrolling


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
        self._options: dict[int, ReadOptions] = {}
        self._folders: dict[int, tuple[FolderInfo, ...]] = {}
        self._awaited: set[int] = set()  # the files whose start has yet to be previewed
        self._is_known = False  # whether one of them has been imported before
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

        self.folders, self.labels = FolderPicker(), LabelChoice()
        self.folders.picked.connect(self._pick_role)
        self.categories = ImportOffer(category_names)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.start = self.buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.start.setDefault(True)
        self.buttons.accepted.connect(self._request)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(self._close)

        parts = self.files, self.problem, self.picker, self.folders, self.labels, self.categories
        self._form = form = column(*parts, STRETCH, spacing=12)
        self.setLayout(column(scrolling(form, "Import"), self.buttons, spacing=12, margins=(18, 18, 18, 14)))
        for place in range(len(paths)):
            self._look(place)
        self._show_chosen()

    def _look(self, place: int, whole: bool = False) -> None:
        """Preview a file. The start of a long one comes first, and the user need not wait for the rest."""
        path, options = self._paths[place], self._options.get(place)

        def is_wanted() -> bool:
            # Counting a long file to its end gives way to a preview that the user is waiting for.
            return self._is_open and self._options.get(place) is options and not (whole and self._awaited)

        def look() -> tuple[Preview | None, ReadOptions | None]:
            earlier = previewing.earlier_options(self._engine, path) if options is None else None
            try:
                preview = previewing.preview(self._engine, path, options or earlier, whole=whole, is_wanted=is_wanted)
            except Cancelled:
                preview = None
            return preview, earlier

        def show(found: tuple[Preview | None, ReadOptions | None]) -> None:
            if self._is_open and self._options.get(place) is options:
                self._show_preview(place, *found)

        if not whole:
            self._awaited.add(place)
        self._worker.run(look, show)

    def _show_preview(self, place: int, preview: Preview | None, earlier: ReadOptions | None) -> None:
        if preview is None:
            return
        self._options.setdefault(place, earlier or ReadOptions())
        self._is_known = self._is_known or earlier is not None
        self._awaited.discard(place)
        self._previews[place] = preview
        if preview.is_whole or len(preview.folders) > len(self._folders.get(place, ())):
            self._folders[place] = preview.folders
        self.files.item(place).setText(f"{_name(preview.path)}\n{_found(preview)}")
        if place == self.files.currentRow() or not self._awaited:
            self._show_chosen()
        unfinished = [other for other, one in self._previews.items() if not one.is_whole]
        if unfinished and not self._awaited:
            self._look(unfinished[0], whole=True)

    def _show_chosen(self) -> None:
        place, previews = self.files.currentRow(), self._previews.values()
        preview, folders = self._previews.get(place), self._folders.get(place, ())
        self.problem.say(phrases.visible(str(preview.error)) if preview and preview.error else None)
        self.picker.setHidden(not (preview and preview.table))
        if preview and preview.table:
            self.picker.show_table(preview.table)
        # For one plain mailbox, the choices below say it all.
        self.folders.setHidden(not (len(folders) > 1 or (folders and preview and (preview.table or preview.error))))
        roles = self._options.get(place, ReadOptions()).folders or {}
        self.folders.show_folders([one._replace(role=roles.get(one.name, one.role)) for one in folders])
        self.labels.offer(previews, self._is_known)
        tags = sum((one.tags for one in previews if one.tags), Counter[str]())
        is_only_a_file_name = len(tags) == 1 and tags.total() == sum(one.found for one in previews)
        self.categories.show_tags(Counter() if is_only_a_file_name else tags)
        self.start.setEnabled(not self._awaited and any(one.error is None for one in previews))
        wanted = self._form.sizeHint().height() + 6 * self.fontMetrics().height()
        self.resize(self.width(), max(self.height(), min(wanted, self.screen().availableGeometry().height() - 40)))

    def _pick_columns(self, columns: ReadOptions) -> None:
        self._read_as(columns._replace(folders=self._options[self.files.currentRow()].folders))

    def _pick_role(self, folder: str, role: str) -> None:
        options = self._options[self.files.currentRow()]
        self._read_as(options._replace(folders=(options.folders or {}) | {folder: role}))

    def _read_as(self, options: ReadOptions) -> None:
        self._options[self.files.currentRow()] = options
        self.start.setEnabled(False)
        self._look(self.files.currentRow())

    def _request(self) -> None:
        how, filing = self.labels.labelling(), self.categories.filing()
        self.requested.emit(
            [Request(path, how, self._options[place], filing=filing) for place, path in enumerate(self._paths)]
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
