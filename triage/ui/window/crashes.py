"""What happens on an unexpected exception."""

import os
import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox

from triage.files import data_folder
from triage.ui.dialogs import boxes

_TITLE = "Something went wrong"


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Log where it happened. The exception's own text is left out, since it may quote a message."""
    log = data_folder() / "errors.log"
    frames = "".join([*traceback.format_tb(trace), *getattr(error, "frames_elsewhere", ())])
    entry = f"{datetime.now():%Y-%m-%d %H:%M:%S} {kind.__qualname__}\n{frames}\n"
    try:
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(log, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(entry)
        where = f"The details, without any message text, are in {log}."
    except OSError:
        where = f"The details could not be saved ({kind.__qualname__})."
    shown = QApplication.topLevelWidgets()
    if not any(isinstance(box, QMessageBox) and box.isVisible() and box.text() == _TITLE for box in shown):
        parent = QApplication.activeWindow() or next((window for window in shown if window.isVisible()), None)
        boxes.tell(parent, _TITLE, f"This is a fault in Triage. Your messages and saved labels are safe. {where}")
