"""Keep the checkout's .venv in step with the locks. Run by itself, it installs the app and the locks named.

Python 3.6 must be able to parse this file and its callers, to say that it is too old.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Triage needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Install a newer Python and run this command with it."
    )

ROOT = Path(__file__).resolve().parent.parent
LOCKS = ROOT / "packaging" / "locks"
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PIP: list[str | Path] = [PYTHON, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]

_NO_VENV = (
    "This Python cannot make a virtual environment. "
    f"On Debian or Ubuntu: sudo apt install python3.{sys.version_info.minor}-venv"
)
_NO_DOWNLOAD = (
    "The libraries could not be installed. Set-up needs the network: check your connection and run this again. "
    "If you are online, compare your system with the platforms in docs/installing.md."
)


def prepare(*tools: str) -> None:
    """Install the app and the named locks. Each step is stamped when it ends, so an interrupted one is done again."""
    stamps = VENV / f"ready-{_fingerprint()}"
    try:
        if not (PYTHON.exists() and (stamps / "app").exists()):
            _create()
            _install("app")
            _install_project()
            stamps.mkdir()
            (stamps / "app").touch()
        for name in tools:
            if not (stamps / name).exists():
                _install(name)
                (stamps / name).touch()
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run the same command to finish it.")
    except OSError as error:
        sys.exit(f"Set-up cannot write to {VENV}: {error.strerror}.")


def build_wheel(folder: Path) -> Path:
    # setuptools would pack files left from an earlier build.
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)
    _run_step(
        [*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT],
        "The wheel could not be built. The cause is above.",
    )
    return next(folder.glob("triage-*.whl"))


def hand_over(program: Path, *arguments: str) -> NoReturn:
    """Give a program our streams, our signals and the last word on the exit code."""
    if os.name == "nt":  # there, exec returns to the shell before the program ends
        sys.exit(subprocess.call([program, *arguments]))
    os.execv(program, (program, *arguments))


def _run_step(command: list[str | Path], failure: str) -> None:
    """Standard input and output are left alone, since they belong to the app."""
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(failure)


def _fingerprint() -> str:
    # An environment holds absolute paths, so a moved checkout needs a new one.
    digest = hashlib.sha256(bytes(ROOT))
    for path in (ROOT / "pyproject.toml", *sorted(LOCKS.glob("*.txt"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _create() -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        sys.exit(_NO_VENV)
    print(f"Setting up {VENV}. Later runs skip this.", file=sys.stderr)
    _run_step(
        [sys.executable, "-I", "-m", "venv", "--clear", VENV],
        f"{VENV} could not be made. Check that the checkout is writable and the disk has room.",
    )


def _install(name: str) -> None:
    print(f"Installing the {name} libraries...", file=sys.stderr)
    # pip would take a half-written tool for an installed one. The app's libraries always get a new environment.
    options = ["--ignore-installed"] if name != "app" else []
    options += ["--require-hashes", "--only-binary=:all:", "--no-compile", "--retries=2"]
    _run_step([*PIP, "install", "--no-deps", *options, "-r", LOCKS / f"{name}.txt"], _NO_DOWNLOAD)
    _compile(VENV)


def _install_project() -> None:
    _run_step(
        [*PIP, "install", "--no-deps", "--no-build-isolation", "--editable", ROOT],
        "Triage could not be installed from this checkout. The cause is above.",
    )
    _compile(ROOT / "triage")


def _compile(folder: Path) -> None:
    # Unlike pip, this uses every core. Its status is ignored: PySide6 ships templates that are not valid Python.
    skipped = r"site-packages.*[/\\]tests[/\\]"
    subprocess.call([PYTHON, "-I", "-m", "compileall", "-qq", "-j0", "-x", skipped, folder], stdin=subprocess.DEVNULL)


if __name__ == "__main__":
    prepare(*sys.argv[1:])
