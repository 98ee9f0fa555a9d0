import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings

from tests.accounts.fixtures import no_keyring, saved_secrets, server, start_server  # noqa: F401
from tests.support import TAUGHT, write_table
from triage.actions import importing
from triage.engine.core import Engine

os.environ["QT_QPA_PLATFORM"] = os.environ.get("TRIAGE_TEST_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own data, and from the starter model unless it asks."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TRIAGE_HOME", str(folder))
    monkeypatch.setenv("TRIAGE_STARTER", "off")
    return folder


@pytest.fixture
def engine(home):
    with Engine() as opened:
        yield opened


@pytest.fixture
def taught(engine, tmp_path):
    """An inbox with 80 labelled SMS and 40 that have no label."""
    importing.run(engine, [importing.Request(write_table(tmp_path / "taught.csv", TAUGHT))])
    return engine


@pytest.fixture
def spawn():
    """Start the real command in a process of its own."""
    started = []

    def start(*words, **options):
        command = [sys.executable, "-m", "triage", *map(str, words)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        started.append(subprocess.Popen(command, cwd=Path(__file__).parent.parent, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def time_zone():
    """Move this process to another time zone."""
    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change a process's time zone")
    with pytest.MonkeyPatch.context() as patch:

        def move_to(name):
            patch.setenv("TZ", name)
            time.tzset()

        yield move_to
    time.tzset()
