"""Take the manual's screenshots and the animation of Review again, on the sample messages.

xvfb-run -s "-screen 0 1600x1000x24" python packaging/screenshots.py [FOLDER]

The animation needs ImageMagick.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from triage.actions import labelling
from triage.actions.browsing import Browser, Query
from triage.engine.core import Engine
from triage.message import Kind
from triage.ui import application, destinations, theme
from triage.ui.widgets.basic import ActionButton
from triage.ui.window.main_window import MainWindow

ANSWERS = 14
READING, PRESSING, ENDING = "130", "30", "300"  # in hundredths of a second


def settle(window: MainWindow) -> None:
    loop, timer = QEventLoop(), QTimer(interval=200)
    timer.timeout.connect(lambda: window.session.is_idle and loop.quit())
    timer.start()
    loop.exec()


def take(window: MainWindow, path: Path) -> Path:
    settle(window)
    window.grab().save(str(path))
    return path


def take_stills(window: MainWindow, folder: Path) -> None:
    session, messages = window.session, window.browse.list
    (row,) = messages.rows.rows_of(Browser(session.engine).select(session.snapshot, Query(search="draw prize dinner")))
    messages.go_to(int(row))
    take(window, folder / "window.png")
    for destination in (destinations.SENDERS, destinations.INSIGHTS):
        window.go_to(destination)
        take(window, folder / f"{destination.name.lower()}.png")
    theme.choose("appearance", "Dark")
    window.go_to(destinations.REVIEW)
    take(window, folder / "review.png")
    theme.choose("appearance", "Light")


def film_review(window: MainWindow, frames: Path, target: Path) -> None:
    """Clear the labels of the sample texts, and answer Review's questions with them."""
    session, table = window.session, window.session.snapshot.table
    texts = table.ids[table.of_kind(Kind.SMS)]
    answers = {one: status.sorted_as for one in table.ids.tolist() if (status := session.snapshot.status_of(one))}
    window.go_to(destinations.ALL)
    window.resize(980, 520)
    labelling.label(session.engine, texts, None)
    session.refresh()
    settle(window)
    window.go_to(destinations.REVIEW)
    buttons = {button.property("role"): button for button in window.review.findChildren(ActionButton)}
    arguments: list[str | Path] = []
    for number in range(ANSWERS):
        arguments += ["-delay", READING, take(window, frames / f"{number}.png")]
        button = buttons[answers[int(window.review.targets()[0])]]
        button.setDown(True)
        arguments += ["-delay", PRESSING, take(window, frames / f"{number} pressed.png")]
        button.click()
    arguments += ["-delay", ENDING, take(window, frames / "end.png")]
    program = shutil.which("magick") or "convert"
    subprocess.run(
        [program, *arguments, "+dither", "-colors", "96", "+remap", "-layers", "Optimize", target], check=True
    )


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
        take_stills(window, folder)
        film_review(window, Path(home), folder / "review.gif")
        window.close()


if __name__ == "__main__":
    main()
