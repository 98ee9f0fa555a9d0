"""Gather the licence texts of everything in the bundle."""

import shutil
import subprocess
from collections.abc import Iterable
from importlib.metadata import PathDistribution
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_NOTICE_WORDS = ("LICEN", "AUTHORS", "COPYING", "SBOMS")


def copy_ours(target: Path) -> None:
    """The credits, and the texts that no wheel carries."""
    shutil.copytree(ROOT / "packaging" / "licences", target)
    shutil.copy(ROOT / "docs" / "credits.md", target)


def copy_from_wheels(metadata_folders: Iterable[Path], target: Path) -> None:
    for folder in metadata_folders:
        for path in folder.rglob("*"):
            inside = path.relative_to(folder)
            if path.is_file() and inside.parts[0].upper().startswith(_NOTICE_WORDS):
                copy = target / PathDistribution(folder).name / inside
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)


def copy_from_debian(binaries: Iterable[Path], target: Path) -> None:
    """The notices of the libraries that PyInstaller took from the system."""
    # dpkg knows some files under /lib and others under /usr/lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in binaries if path.match("*-linux-gnu/lib*")]
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    target.mkdir()
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), target / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", target / "common-licenses", symlinks=True)
