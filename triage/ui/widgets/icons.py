"""Icons, drawn from vectors in the theme's colours so that they are crisp on any screen."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer


def paint(painter: QPainter, name: str, colour: str, rect: QRect) -> None:
    _renderer("icons.svg", colour).render(painter, name, QRectF(rect))


@cache
def icon(name: str, colour: str) -> QIcon:
    return _icon(_renderer("icons.svg", colour), name, (16, 20, 24, 32, 40, 48, 64))


def application_icon() -> QIcon:
    return _icon(_renderer("triage.svg", ""), "", (16, 32, 64, 128, 256))


@cache
def _renderer(file: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer((files("triage.resources") / file).read_bytes().replace(b"currentColor", colour.encode()))


def _icon(renderer: QSvgRenderer, element: str, sizes: tuple[int, ...]) -> QIcon:
    made = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, element) if element else renderer.render(painter)
        made.addPixmap(pixmap)
    return made
