"""Figures, worded the same way in the window and on the command line."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files


def percent(probability: float) -> str:
    """Round a probability without ever claiming certainty."""
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def signed(weight: float, digits: int = 1) -> str:
    return f"{weight:+.{digits}f}".replace("-", "−") if round(weight, digits) else f"{0:.{digits}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def listed(items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


@cache
def stop_words() -> frozenset[str]:
    lines = (files("triage.resources") / "stopwords.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
