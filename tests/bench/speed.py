"""Time every feature through the command line and the window, beside bogofilter where it is installed.

    python -m tests.bench.speed [--first-release PROGRAM] [mail:1000 mail:100000 newsletter:2000 sms:1000000]

Given the `triage` program of release 1.0.0, it also times the upgrade of a database that this made.

The window runs offscreen unless QT_QPA_PLATFORM says otherwise. The largest size needs 5 GB of temporary disk.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from tests.bench import synthetic

SIZES = ["mail:1000", "mail:100000", "newsletter:2000", "sms:1000000"]


def run(*words, allowed=(0,)):
    """Return a command's seconds, and the most megabytes that it and its workers held."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as thread:
        ended = thread.submit(lambda: (process.wait(), time.perf_counter()))
        while wait([ended], 0.1).not_done:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))
    status, finished = ended.result()
    assert status in allowed, words
    return finished - started, peak / 1e6


def window(scenario, database, *more):
    command = [sys.executable, "-m", "tests.bench.window", scenario, database, time.time(), *more]
    return json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout)


def measure(kind, size, folder, first_release):
    few, half, database = min(1000, size // 10), size // 2, folder / "triage.db"
    bounds = {"few": range(few), "some": range(few, half), "rest": range(half, size)}
    files = {name: synthetic.write(folder / name, kind, numbers) for name, numbers in bounds.items()}

    def triage(command, *words):
        return run(sys.executable, "-m", "triage", command, "--db", database, *words)

    def timed(command, *words):
        return f"{triage(command, *words)[0]:.2f} s"

    whole = synthetic.write(folder / "whole", kind, range(size))
    import_seconds, import_memory = run(sys.executable, "-m", "triage", "import", "--db", folder / "whole.db", whole)
    imports = [triage("import", files["few"]), triage("import", files["some"])]
    learn_and_judge = sum(seconds for seconds, _ in imports) + triage("classify", "--json", files["rest"])[0]
    triage("import", "--as", "none", files["rest"])
    after_a_label = triage("label", "spam", size)[0] + triage("next", "-n", 1)[0]
    figures = {
        "Import": f"{import_seconds:.2f} s",
        "Memory during import, workers included": f"{import_memory:.0f} MB",
        "Learn half and judge the other half": f"{learn_and_judge:.1f} s",
        "`label`, then `next`, half labelled": f"{after_a_label:.1f} s",
    }
    if kind != "sms" and shutil.which("bogofilter"):
        learn, judge, rejudge = bogofilter(folder, kind, files, half)
        figures["Learn and judge, times bogofilter's speed"] = f"{(learn + judge) / learn_and_judge:.1f}×"
        figures["After a label, times bogofilter's speed"] = f"{(judge + rejudge) / after_a_label:.1f}×"
    if first_release:
        run(first_release, "import", "--db", folder / "old.db", whole)
        upgrade, _ = run(sys.executable, "-m", "triage", "sources", "--db", folder / "old.db")
        figures["Upgrade from release 1.0.0"] = f"{upgrade:.2f} s"
    one = synthetic.write(folder / "one", kind, range(size, size + 1))
    pairs = [(triage("classify", one)[0], run(sys.executable, "-c", "import numpy, sqlalchemy")[0]) for _ in range(6)]
    ours, floor = map(statistics.median, zip(*pairs[1:], strict=True))
    figures |= {
        "`classify` one message, first after a label": f"{pairs[0][0]:.2f} s",
        "`classify` one message, later": f"{ours:.2f} s",
        "The same, times `import numpy, sqlalchemy`": f"{ours / floor:.1f}×",
        "`list --search`, building the index": timed("list", "--search", synthetic.word(20_007)),
        "`list --json`": timed("list", "--json"),
        "`explain`": timed("explain", size),
        "`evaluate --model all`": timed("evaluate", "--model", "all"),
        "`export` to CSV": timed("export", folder / "out.csv"),
        "`backup`": timed("backup", folder / "backup.db"),
        "`restore`": timed("restore", folder / "backup.db"),
    }
    figures |= {f"{name}, half labelled": value for name, value in window("learn", database).items()}
    figures["`sources --remove`, half of all"] = timed("sources", "--remove", 2, "--yes")
    figures |= window("import", database, files["some"])
    return figures | window("use", database)


def bogofilter(folder, kind, files, half):
    """Return its seconds to learn the first half, to judge the second, and to judge the first again."""
    (words := folder / "bogofilter").mkdir()
    command = "bogofilter", "-C", "-d", words, "-M"
    sides = {"-s": synthetic.write(folder / "s", kind, range(half), True)}
    sides["-n"] = synthetic.write(folder / "n", kind, range(half), False)

    def seconds(flag, path):
        return run(*command, flag, "-I", path, allowed=(0, 1, 2))[0]  # its exit code is a verdict

    learn = sum(seconds(flag, path) for flag, path in sides.items())
    return learn, seconds("-TT", files["rest"]), sum(seconds("-TT", path) for path in sides.values())


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-release", metavar="PROGRAM")
    parser.add_argument("sizes", nargs="*", default=SIZES)
    options, columns = parser.parse_args(), {}
    for name in options.sizes:
        kind, size = name.split(":")
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TRIAGE_HOME"] = folder
            title = f"{int(size):,} {'SMS' if kind == 'sms' else kind + 's'}"
            columns[title] = measure(kind, int(size), Path(folder), options.first_release)
    print("| |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        print(f"| {row} |", " | ".join(figures.get(row, "") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
