import errno
import os
import signal
import subprocess
import sys

import pytest

from triage import files
from triage.errors import TriageError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def stalled(tmp_path, spawn, monkeypatch):
    """A command that is waiting for more input, with a temporary copy of what it has read."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    process = spawn("classify", "-", stdin=subprocess.PIPE)
    process.stdin.write("private words " * 100_000)
    process.stdin.flush()
    assert list(tmp_path.glob("*.part/*"))
    return process


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_signal_leaves_no_temporary_file_and_no_traceback(stalled, tmp_path, home, name):
    stalled.send_signal(number := getattr(signal, name))
    assert stalled.wait(30) == 128 + number and "Traceback" not in stalled.stderr.read()
    assert [*tmp_path.iterdir(), *home.glob("temporary/*")] == []


def test_the_next_start_cleans_up_after_a_kill_but_not_after_the_living(stalled, tmp_path, home, spawn):
    files.remove_leftovers()
    assert list(tmp_path.iterdir())
    stalled.kill()
    stalled.wait()
    assert spawn("sources").wait() == 0
    assert [*tmp_path.iterdir(), *home.glob("temporary/*")] == []


def test_ctrl_c_during_start_up_prints_no_traceback():
    script = (
        "import sys; from triage.__main__ import main\n"
        "class Interrupting:\n"
        "    def find_spec(name, *_): raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Interrupting); sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", script, "list"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (130, "Stopped. What was saved before is kept.\n")


def test_a_failed_replacement_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(TriageError, match="Could not write"), files.replacing(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]


def test_a_full_temporary_folder_is_named():
    with pytest.raises(TriageError, match=r"temporary folder .* is full"), files.temporary_folder() as folder:
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not folder.exists()
