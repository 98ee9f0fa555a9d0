"""Build the wheel, install it in a clean environment outside the checkout, and use it there.

python3 packaging/prove_wheel.py
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path
from typing import Any

import environment
from environment import LOCKS, PIP, PROGRAMS, PYTHON, ROOT

SPAM = "WINNER! Claim your free prize now, call 09000000000"
HAM = "ok see you at home later, sorry i am running late"


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"Not true of the wheel: {claim}.")
    print(f"ok: {claim}", flush=True)


def check_contents(wheel: Path) -> None:
    wanted = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("triage/**/*.py")}
    resources = (path for path in ROOT.glob("resources/**/*.*") if path.suffix != ".pyc")
    wanted |= {f"triage/{path.relative_to(ROOT).as_posix()}" for path in resources}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if name.startswith("triage/")}
    require(held == wanted, f"it holds exactly the modules and resources (differences: {sorted(held ^ wanted)})")


def install(wheel: Path, folder: Path) -> Path:
    venv.create(folder, symlinks=os.name != "nt")
    pip = [*PIP, "--python", folder]
    for wanted in (["--require-hashes", "-r", str(LOCKS / "app.txt")], [str(wheel)]):
        subprocess.run([*pip, "install", "--no-deps", "--no-compile", *wanted], check=True)
    subprocess.run([*pip, "check"], check=True)
    return folder / PROGRAMS.name


def use(programs: Path, folder: Path) -> None:
    settings = os.environ | {"TRIAGE_HOME": str(folder), "TRIAGE_STARTER": "on", "QT_QPA_PLATFORM": "offscreen"}
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        settings.pop(name, None)

    def run(program: str, *words: str) -> bytes:
        return subprocess.check_output([programs / program, *words], cwd=folder, env=settings, timeout=120)

    def records(*words: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in run("triage", *words, "--json").splitlines()]

    (folder / "two.tsv").write_text(f"spam\t{SPAM}\nham\t{HAM}\n", "utf-8")
    spam, ham = records("classify", "two.tsv")
    require(spam["log_odds"] > 0 > ham["log_odds"], "the starter model tells spam from ham with no labels")
    run("triage", "import", "two.tsv")
    stored = {record["text"]: record["label"] for record in records("list")}
    require(stored == {SPAM: "spam", HAM: "ham"}, "a new database is migrated, and keeps an imported file")
    shown = run(PYTHON.name, "-I", str(ROOT / "packaging" / "probe_window.py"))
    require(json.loads(shown) == {"title": "Triage", "rows": 2}, "the window opens with no console, and lists them")


def main() -> None:
    environment.prepare()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wheel = environment.build_wheel(folder)
        check_contents(wheel)
        use(install(wheel, folder / "venv"), folder)


if __name__ == "__main__":
    main()
