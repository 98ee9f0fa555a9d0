"""Renew packaging/locks/ from pyproject.toml. This needs uv, and passes its arguments on to it.

python3 packaging/lock.py [--upgrade | --upgrade-package NAME]
"""

import re
import subprocess
import sys

from environment import LOCKS, ROOT

TOOLS = ("test", "lint", "bundle", "screenshots")
COMPILE = ["uv", "pip", "compile", "--quiet", "--universal", "--python-version=3.11", "--generate-hashes"]


def renew(name: str, *options: str) -> None:
    output = ["--no-header", "--no-annotate", f"--output-file={name}.txt"]
    subprocess.run([*COMPILE, *options, *output, *sys.argv[1:]], cwd=LOCKS, check=True)


def main() -> None:
    project = ROOT / "pyproject.toml"
    renew("app", str(project), f"--group={project}:build")
    in_app = re.findall(r"^([\w.-]+)==", (LOCKS / "app.txt").read_text("utf-8"), re.MULTILINE)
    # All locks share one environment, so each agrees with those before it and leaves the app's libraries alone.
    options = ["--constraints=app.txt", *(f"--no-emit-package={package}" for package in in_app)]
    for name in TOOLS:
        renew(name, f"--group={project}:{name}", *options)
        options.append(f"--constraints={name}.txt")


if __name__ == "__main__":
    main()
