"""Renew packaging/locks/ from pyproject.toml. This needs uv, and passes its arguments on to it.

python3 packaging/lock.py [--upgrade | --upgrade-package NAME]
"""

import subprocess
import sys

from environment import LOCKS, ROOT

SOURCES = {
    "app": ["pyproject.toml", "--group", "build"],
    "test": ["--group", "test"],
    "lint": ["--group", "lint"],
    "bundle": ["--group", "bundle"],
}
COMPILE = ["uv", "pip", "compile", "--quiet", "--universal", "--python-version=3.11", "--generate-hashes"]


def main() -> None:
    # All locks go into one environment, so each must agree with those before it.
    earlier: list[str] = []
    for name, sources in SOURCES.items():
        lock = (LOCKS / f"{name}.txt").relative_to(ROOT)
        output = ["--no-header", "--no-annotate", f"--output-file={lock}"]
        subprocess.run([*COMPILE, *sources, *earlier, *output, *sys.argv[1:]], cwd=ROOT, check=True)
        earlier.append(f"--constraints={lock}")


if __name__ == "__main__":
    main()
