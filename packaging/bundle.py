"""Build dist/triage/, a folder that runs on this kind of system with no Python.

python3 packaging/bundle.py
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import environment
from environment import PIP, PYTHON, ROOT

BUNDLE = ROOT / "dist" / "triage"


def main() -> None:
    environment.prepare("bundle")
    with tempfile.TemporaryDirectory() as name:
        # PyInstaller cannot follow an editable install to triage.resources, so it is given the wheel's files.
        work = Path(name)
        site = work / "site"
        subprocess.run([*PIP, "install", "--no-deps", "--target", site, environment.build_wheel(work)], check=True)
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={BUNDLE.parent}", f"--workpath={work}"]
        subprocess.run(
            [PYTHON, "-m", "PyInstaller", *options, ROOT / "packaging" / "pyinstaller" / "triage.spec"],
            cwd=work,
            env=os.environ | {"PYTHONPATH": str(site)},
            check=True,
        )
        shutil.copytree(site / "share", BUNDLE / "share")
    size = sum(path.lstat().st_size for path in BUNDLE.rglob("*") if not path.is_dir())
    print(f"Built {BUNDLE}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
