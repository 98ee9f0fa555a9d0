"""Start the window, or say in a sentence why it cannot start."""

import ctypes
import os
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path


def run(database: Path | None, files: Sequence[Path]) -> int:
    if obstacle := obstacle_to_qt():
        print(f"triage: {obstacle}", file=sys.stderr)
        return 1
    from triage.ui import application

    return application.run(database, files)


def obstacle_to_qt() -> str | None:
    """Qt aborts when Linux lacks a display or a library, and often blames the wrong library."""
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display. Start Triage from a desktop, or use its command line: triage --help."
    spec = find_spec("PySide6")
    qt = Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()
    for library in (qt / "lib/libQt6Widgets.so.6", qt / f"plugins/platforms/libq{platform}.so"):
        try:
            if library.exists():
                ctypes.CDLL(str(library))
        except OSError as error:
            return missing_library(str(error))
    return None


def missing_library(error: str) -> str:
    found = re.match(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", error)
    if not found:
        return f"Qt cannot be loaded on this system ({error})."
    name, version = found.groups()
    # Debian names a library's package after its file, with few exceptions.
    usual = f"{name.lower()}{'-' * name[-1].isdigit()}{version}"
    package = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0", "libz": "zlib1g"}.get(name, usual)
    return f"Qt needs the library {name}.so.{version}. On Debian or Ubuntu: sudo apt install {package}"
