"""Take the manual's screenshots again, on the sample messages.

xvfb-run python packaging/screenshots.py [FOLDER]
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from triage.engine import search_index
from triage.engine.core import Engine
from triage.ui import application, destinations, theme
from triage.ui.window.main_window import MainWindow


def settle(window: MainWindow) -> None:
    loop, timer = QEventLoop(), QTimer(interval=200)
    timer.timeout.connect(lambda: window.session.is_idle and loop.quit())
    timer.start()
    loop.exec()


def take(window: MainWindow, path: Path) -> None:
    settle(window)
    window.grab().save(str(path))


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "docs" / "screenshots"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["TRIAGE_HOME"] = home
        application.prepare(QApplication([]))
        theme.choose("appearance", "Light")
        window = MainWindow(Engine())
        window.resize(1200, 720)
        window.show()
        window.commands.samples.trigger()
        settle(window)
        messages = window.browse.list
        (row,) = messages.rows.rows_of(search_index.find(window.session.engine, "prize before dinner"))
        messages.go_to(int(row))
        take(window, folder / "window.png")
        window.go_to(destinations.INSIGHTS)
        take(window, folder / "insights.png")
        theme.choose("appearance", "Dark")
        window.go_to(destinations.REVIEW)
        take(window, folder / "review.png")
        window.close()


if __name__ == "__main__":
    main()
