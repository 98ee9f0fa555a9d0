"""How fast files are read: CPU time to parse a mail, and `triage import` of Outlook files and spreadsheets.

python -m tests.bench.formats [PATH...]     the paths, such as an mbox or a .pst, are timed too
"""

import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from tests.bench import synthetic
from tests.formats.outlook.files import container, properties
from tests.formats.tables.workbooks import ods, xlsx
from triage import formats
from triage.formats.outlook.items import Property


def texts(count):
    random = np.random.default_rng(0)
    return [" ".join(synthetic.words(random, 25, number % 5 == 0)) for number in range(count)]


def sheets(count):
    start = datetime(2024, 1, 1)
    rows = [
        ["ham", 447700900000 + n % 999, start + timedelta(seconds=61 * n), text] for n, text in enumerate(texts(count))
    ]
    return {"Texts": [["label", "sender", "date", "text"], *rows]}


def outlook_messages(folder, count):
    folder.mkdir()
    for number, text in enumerate(texts(count)):
        values = {Property.MESSAGE_CLASS: "IPM.Note", Property.SUBJECT: f"Note {number}", Property.BODY: text * 5}
        (folder / f"{number}.msg").write_bytes(container(properties(values)))
    return folder


def time_import(path, database):
    started = time.perf_counter()
    command = [sys.executable, "-m", "triage", "import", "--db", database, path]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    print(f"import {path.name}: {time.perf_counter() - started:.2f} s ({summary})")


def time_parsing(path):
    if mails := [entry for entry in formats.Reading(path) if isinstance(entry, formats.RawMail)]:
        best = float("inf")
        for _ in range(3):
            started = time.process_time()
            for mail in mails:
                formats.decode(mail)
            best = min(best, time.process_time() - started)
        print(f"parse {path.name}: {best / len(mails) * 1e6:,.0f} µs of CPU a mail")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, given = Path(name), list(map(Path, sys.argv[1:]))
        for path in (synthetic.write(folder / "newsletters", "newsletter", range(50)), *given):
            time_parsing(path)
        made = [
            write(folder / f"{count}.{write.__name__}", sheets(count))
            for write in (xlsx, ods)
            for count in (5_000, 50_000)
        ]
        made += [outlook_messages(folder / f"{count} msg files", count) for count in (200, 2_000)]
        for number, path in enumerate(made + given):
            time_import(path, folder / f"{number}.db")


if __name__ == "__main__":
    main()
