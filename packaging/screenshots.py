"""Take the manual's screenshots and the animation of Review again, on the sample messages.

python3 packaging/environment.py screenshots
xvfb-run -s "-screen 0 1600x1000x24" .venv/bin/python packaging/screenshots.py [FOLDER]
"""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from triage.actions import exporting, housekeeping, importing
from triage.actions.browsing import Browser, Query
from triage.actions.importing import Labelling, Request
from triage.engine.core import Engine
from triage.engine.label_table import LABEL_OF
from triage.message import Kind
from triage.ui import application, destinations, theme
from triage.ui.session import Notice
from triage.ui.widgets.basic import ActionButton
from triage.ui.window.main_window import MainWindow

ANSWERS = 12
READING, PRESSING, ENDING = 1400, 300, 3000  # milliseconds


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


def film_review(window: MainWindow, scratch: Path, target: Path) -> None:
    """Import the labelled sample texts without their labels, and answer Review's questions with those."""
    session, table = window.session, window.session.snapshot.table
    labelled = table.of_kind(Kind.SMS) & (table.labels != 0)
    answers = [LABEL_OF[sign] for sign in table.labels[labelled].tolist()]
    exporting.export(session.engine, session.snapshot, table.ids[labelled], texts := scratch / "My phone.csv")
    housekeeping.erase_everything(session.engine)
    importing.run(session.engine, [Request(texts, Labelling(use_imported_labels=False))])
    session.refresh()
    settle(window)
    window.resize(1000, 540)
    window.go_to(destinations.REVIEW)
    window.status.show_notice(Notice(""))
    buttons = {button.property("role"): button for button in window.review.findChildren(ActionButton)}
    frames = []
    for number in range(ANSWERS):
        frames.append(take(window, scratch / f"{number}.png"))
        button = buttons[answers[session.snapshot.table.row(int(window.review.targets()[0]))]]
        button.setDown(True)
        frames.append(take(window, scratch / f"{number} pressed.png"))
        button.click()
    frames.append(take(window, scratch / "end.png"))
    save_animation(frames, [READING, PRESSING] * ANSWERS + [ENDING], target)


def save_animation(frames: list[Path], durations: list[int], target: Path) -> None:
    """One palette serves every frame, so that only what changes is stored."""
    pictures = [Image.open(frame).convert("RGB") for frame in frames]
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for number, picture in enumerate(pictures):
        strip.paste(picture, (0, height * number))
    commonest = sorted(strip.getcolors(width * strip.height), reverse=True)[:200]
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for _, colour in commonest for channel in colour])
    strip = strip.quantize(palette=palette, dither=Image.Dither.NONE)
    first, *rest = (strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height))
    first.save(target, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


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
