"""Real processes, killed, starved and run side by side."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.bench import synthetic
from tests.support import mail, rows, store, write_mbox, write_table
from triage.actions import explaining, importing, labelling
from triage.engine import search_index
from triage.engine.core import Engine
from triage.message import Label

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
MANY = 14_000  # enough for worker processes


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return synthetic.write(tmp_path_factory.mktemp("many") / "many", "sms", range(MANY))


def stored(engine):
    return len(engine.snapshot().table.ids)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_import_loses_nothing_leaves_no_process_and_completes_without_copies(taught, spawn, many):
    labelling.label(taught, [100], Label.HAM)
    for reached in (120, 6000):
        process = spawn("import", many)
        wait_until(lambda reached=reached: stored(taught) > reached)
        workers = psutil.Process(process.pid).children()
        process.kill()
        wait_until(lambda workers=workers: all(map(has_ended, workers)))
        assert workers and taught.retrain().status_of(100).label is Label.HAM
    assert spawn("import", many).wait() == 0
    assert stored(taught) == 120 + MANY


@pytest.mark.parametrize("seed", range(3))
def test_every_acknowledged_label_survives_a_kill(taught, seed):
    script = (
        "from triage.actions import labelling; from triage.engine.core import Engine; engine = Engine()\n"
        "from triage.message import Label\n"
        "for number in range(81, 121): labelling.label(engine, [number], Label.SPAM); print(number, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        acknowledged = [process.stdout.readline() for _ in range(1 + 7 * seed)]
        process.kill()
        acknowledged += process.stdout.read().split()
    with Engine() as again:
        assert {again.retrain().status_of(int(number)).label for number in acknowledged} == {Label.SPAM}


def test_commands_side_by_side_lose_nothing(spawn, many, tmp_path):
    table = write_table(tmp_path / "a.csv", rows(30, labelled=False))
    racing = [spawn("import", table) for _ in range(3)]  # all find no database, and one must make it
    assert [process.communicate()[1] for process in racing] == [""] * 3
    racing = [spawn("import", many), spawn("list", "--search", "win"), *(spawn("label", "spam", n) for n in (1, 2, 3))]
    assert [process.communicate() and process.returncode for process in racing] == [0] * 5
    with Engine() as engine:
        assert (stored(engine), engine.snapshot().table.labels[:4].tolist()) == (30 + MANY, [1, 1, 1, 0])


@posix_only
@pytest.mark.parametrize("command", ["import", "export"])
def test_a_full_disk_is_named_and_costs_nothing(taught, spawn, many, tmp_path, command):
    import resource

    taught.close()
    (out := tmp_path / "out.jsonl").write_text("earlier")
    room = 1_000_000 if command == "import" else 33_000
    words = ("import", many) if command == "import" else ("export", out)
    process = spawn(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    _, said = process.communicate()
    assert process.returncode == 1 and "Traceback" not in said
    assert "disk may be full" in said or "Could not write" in said
    with Engine() as again:
        assert (len(again.retrain().table.ids), out.read_text()) == (120, "earlier")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "taught.csv"]


@posix_only
def test_a_read_only_folder_is_named(taught, home):
    # Root may write anywhere, so the child gives that up once its modules are loaded.
    script = (
        "import os, sys; from triage.cli import arguments, main\n"
        "options = arguments.parse(['label', 'spam', '100']); import filelock; main.run(arguments.parse(['sources']))\n"
        f"os.chmod({str(home)!r}, 0o555); os.geteuid() or os.setuid(65534); sys.exit(main.run(options))"
    )
    taught.close()
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    home.chmod(0o700)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "read-only" in done.stderr or "Permission denied" in done.stderr
    with Engine() as again:
        assert again.snapshot().status_of(100).label is None


def test_a_source_that_vanishes_midway_is_named_and_the_rest_is_kept(engine, tmp_path, many):
    (folder := tmp_path / "drive").mkdir()
    (folder / "a.csv").write_bytes(many.read_bytes() * 2)
    later = write_table(folder / "b.csv", rows(5))
    summary = importing.run(engine, [importing.Request(folder)], lambda *_: later.unlink(missing_ok=True) or True)
    assert stored(engine) >= MANY
    assert any("b.csv" in problem and "Could not open" in problem for problem in summary.problems)


@pytest.mark.parametrize(
    "body", ["word " * 10_000_000, "x" * 1_000_000, 'a\0b \x1b[2J NEAR("x" OR'], ids=["50 MB", "no space", "codes"]
)
def test_hostile_mail_is_stored_found_and_explained(engine, tmp_path, body):
    raw = mail("=?utf-7?Q?+2AA-?= needle", body)
    assert store(engine, write_mbox(tmp_path / "a.mbox", [raw])).added == 1
    assert explaining.explain_stored(engine, engine.retrain(), 1).message.raw == raw
    assert search_index.find(engine, "needle").tolist() == [1]


def test_a_reader_that_stops_early_is_no_error(engine, spawn, tmp_path):
    store(engine, write_table(tmp_path / "a.csv", rows(2000)))
    process = spawn("list", "--json")
    assert json.loads(process.stdout.readline())["id"] == 1
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")
