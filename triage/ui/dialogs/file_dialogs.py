"""Choosing files and folders. Each kind of dialog opens where it was last used."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from triage.ui import theme

IMPORTS, EXPORTS, BACKUPS = "import folder", "export folder", "backup folder"


def open_files(parent: QWidget | None, title: str, setting: str, filters: str = "", *, many: bool = True) -> list[Path]:
    dialog = QFileDialog(parent, title, str(_last_folder(setting)), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    return _run(dialog, setting)


def open_folder(parent: QWidget, title: str, setting: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(_last_folder(setting)))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_run(dialog, setting, is_folder=setting != IMPORTS)), None)


def save_as(parent: QWidget, title: str, setting: str, stem: str, formats: Mapping[str, str]) -> Path | None:
    """`formats` maps each filter to its suffix. The first is the default."""
    dialog = QFileDialog(parent, title, str(_last_folder(setting)), ";;".join(formats))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before it replaces a file of that name.
    dialog.setDefaultSuffix(suffix := next(iter(formats.values())))
    dialog.selectFile(stem + suffix)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(formats[chosen]))
    return next(iter(_run(dialog, setting)), None)


def _last_folder(setting: str) -> Path:
    folder = Path(str(theme.settings().value(setting, Path.home())))
    return folder if folder.is_dir() else Path.home()


def _run(dialog: QFileDialog, setting: str, *, is_folder: bool = False) -> list[Path]:
    paths = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    for path in paths[:1]:
        theme.settings().setValue(setting, str(path if is_folder else path.parent))
    return paths
