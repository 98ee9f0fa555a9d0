"""How slow work reports on itself."""

import sys
from collections.abc import Callable

Progress = Callable[[str, float], object]  # what is being done, and the share of it that is done


def no_progress(activity: str, share: float) -> None:
    pass


def on_terminal(activity: str, share: float) -> None:
    show_line(f"{activity}: {share:.0%}" if share < 1 else "")


def show_line(text: str) -> None:
    """Show a line on the terminal that the next one overwrites. An empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:70}\r", end="", file=sys.stderr, flush=True)
