"""Colours and text size. They follow the system unless the user chooses."""

from functools import cache
from importlib.resources import files
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from triage.files import data_folder
from triage.message import Verdict

APPEARANCES = ("System", "Light", "Dark")
TEXT_SIZES = (100, 110, 125, 150, 175, 200)


class Colours(NamedTuple):
    surface: str
    side: str
    raised: str
    hover: str
    chosen: str
    line: str
    edge: str
    text: str
    quiet: str
    faint: str
    accent: str
    on_accent: str
    # Vermilion and teal stay apart for those who cannot tell red from green.
    spam: str
    unsure: str
    ham: str

    def of(self, verdict: Verdict) -> str:
        return {Verdict.SPAM: self.spam, Verdict.UNSURE: self.unsure, Verdict.HAM: self.ham}[verdict]

    def toward(self, weight: float) -> str:
        return self.spam if weight > 0 else self.ham


LIGHT = Colours(
    *("#ffffff", "#f5f5f8", "#ffffff", "#eeeef3", "#e4e5fa", "#e4e4ea", "#cfcfd9"),
    *("#1d1d24", "#63636f", "#a2a2ad", "#4f4fd6", "#ffffff", "#c8371a", "#996500", "#0a7876"),
)
DARK = Colours(
    *("#1c1c21", "#16161a", "#25252c", "#2c2c35", "#33345a", "#2f2f38", "#464653"),
    *("#ececf1", "#a0a0ad", "#686875", "#9a9cff", "#15152b", "#ff8a6e", "#e8b750", "#4fd0c8"),
)


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.system_points = 10.0


current = _Theme()


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def install(application: QApplication) -> None:
    current.system_points = max(application.font().pointSizeF(), 10)
    application.styleHints().colorSchemeChanged.connect(apply)
    apply()


def appearance() -> str:
    return str(settings().value("appearance", "System"))


def text_size() -> int:
    return next((size for size in TEXT_SIZES if str(size) == str(settings().value("text size"))), 100)


def choose(name: str, value: object) -> None:
    settings().setValue(name, value)
    apply()


def wash(colour: str, strength: float) -> QColor:
    washed = QColor(colour)
    washed.setAlphaF(strength)
    return washed


@cache
def font(scale: float = 1, *, bold: bool = False) -> QFont:
    scaled = QFont(QApplication.font())
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled


def apply() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    current.colours = colours = DARK if {"Dark": True, "Light": False}.get(appearance(), system_is_dark) else LIGHT
    points = current.system_points * text_size() / 100
    base = application.font()
    base.setPointSizeF(points)
    application.setFont(base)
    font.cache_clear()
    application.setPalette(_palette(colours))
    values = colours._asdict() | {"title": f"{points * 1.7:.1f}pt", "heading": f"{points * 1.2:.1f}pt"}
    radius = round(points * 0.55)
    values |= {"mark": f"{2 * radius}px", "mark_radius": f"{radius + 2}px"}
    for name in ("spam", "ham", "accent"):
        for suffix, strength in (("wash", 0.11), ("edge", 0.4)):
            values[f"{name}_{suffix}"] = wash(values[name], strength).name(QColor.NameFormat.HexArgb)
    application.setStyleSheet(
        Template((files("triage.resources") / "window.qss").read_text("utf-8")).substitute(values)
    )
    current.changed.emit()


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.surface))
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.raised, (role.Base, role.ToolTipBase)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
        (colours.quiet, (role.PlaceholderText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.faint))
    return palette
