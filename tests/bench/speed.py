"""Time every feature through the command line and the window, beside bogofilter where it is installed.

    python -m tests.bench.speed [mail:1000 mail:100000 sms:1000000]

The window runs offscreen unless QT_QPA_PLATFORM says otherwise. The largest size needs 5 GB of temporary disk.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.bench import synthetic

SIZES = ["mail:1000", "mail:100000", "sms:1000000"]


def run(*words, allowed=(0,)):
    """Return a command's seconds, and the most megabytes that it and its workers held."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            assert process.wait(0.1) in allowed, words
            return time.perf_counter() - started, peak / 1e6
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))


def window(scenario, database, *more):
    command = [sys.executable, "-m", "tests.bench.window", scenario, database, time.time(), *more]
    return json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout)


def measure(kind, size, folder):
    few, half, database = min(1000, size // 10), size // 2, folder / "triage.db"
    bounds = {"few": range(few), "some": range(few, half), "rest": range(half, size)}
    files = {name: synthetic.write(folder / name, kind, numbers) for name, numbers in bounds.items()}

    def triage(command, *words):
        return run(sys.executable, "-m", "triage", command, "--db", database, *words)

    def timed(command, *words):
        return f"{triage(command, *words)[0]:.2f} s"

    imports = [triage("import", files["few"]), triage("import", files["some"])]
    learn_and_judge = sum(seconds for seconds, _ in imports) + triage("classify", "--json", files["rest"])[0]
    imports.append(triage("import", "--as", "none", files["rest"]))
    after_a_label = triage("label", "spam", size)[0] + triage("next", "-n", 1)[0]
    figures = {
        "Import": f"{sum(seconds for seconds, _ in imports):.1f} s",
        "Memory during import, workers included": f"{max(peak for _, peak in imports):.0f} MB",
        "Learn half and judge the other half": f"{learn_and_judge:.1f} s",
        "`label`, then `next`, half labelled": f"{after_a_label:.1f} s",
    }
    if kind == "mail" and shutil.which("bogofilter"):
        learn, scorer, rejudge = bogofilter(folder, files, half)
        figures["Learn and judge, times bogofilter's speed"] = f"{(learn + scorer) / learn_and_judge:.1f}×"
        figures["After a label, times bogofilter's speed"] = f"{(scorer + rejudge) / after_a_label:.1f}×"
    figures |= {
        "`list --search`, building the index": timed("list", "--search", synthetic.word(20_007)),
        "`list --json`": timed("list", "--json"),
        "`explain`": timed("explain", size),
        "`evaluate --model all`": timed("evaluate", "--model", "all"),
        "`export` to CSV": timed("export", folder / "out.csv"),
    }
    figures |= {f"{name}, half labelled": value for name, value in window("learn", database).items()}
    figures["`sources --remove`, half of all"] = timed("sources", "--remove", 2, "--yes")
    figures |= window("import", database, files["some"])
    return figures | window("use", database)


def bogofilter(folder, files, half):
    """Return its seconds to learn the first half, to judge the second, and to judge the first again."""
    (words := folder / "bogofilter").mkdir()
    command = "bogofilter", "-C", "-d", words, "-M"
    sides = {"-s": synthetic.write(folder / "s", "mail", range(half), True)}
    sides["-n"] = synthetic.write(folder / "n", "mail", range(half), False)

    def seconds(flag, path):
        return run(*command, flag, "-I", path, allowed=(0, 1, 2))[0]  # its exit code is a verdict

    learn = sum(seconds(flag, path) for flag, path in sides.items())
    return learn, seconds("-TT", files["rest"]), sum(seconds("-TT", path) for path in sides.values())


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    columns = {}
    for name in sys.argv[1:] or SIZES:
        kind, size = name.split(":")
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TRIAGE_HOME"] = folder
            columns[f"{int(size):,} {'mails' if kind == 'mail' else 'SMS'}"] = measure(kind, int(size), Path(folder))
    print("| |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        print(f"| {row} |", " | ".join(figures.get(row, "") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
