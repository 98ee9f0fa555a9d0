"""When set-up is done again, and what it says when it cannot be done. Nothing here downloads anything."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EVERYTHING = ["create", "app", "project"]


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "packaging", tmp_path / "a checkout" / "packaging")
    shutil.copy(ROOT / "pyproject.toml", tmp_path / "a checkout")
    return tmp_path / "a checkout"


@pytest.fixture
def environment(checkout):
    spec = importlib.util.spec_from_file_location("environment", checkout / "packaging" / "environment.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def steps_of(environment):
    """Run `prepare` with its slow steps recorded instead of taken."""

    def prepare(*tools, interrupt=None):
        steps = []

        def take(step):
            if step == interrupt:
                raise KeyboardInterrupt
            steps.append(step)

        def create():
            shutil.rmtree(environment.VENV, ignore_errors=True)
            environment.PROGRAMS.mkdir(parents=True)
            environment.PYTHON.touch()
            take("create")

        environment._create, environment._install = create, take
        environment._install_project = lambda: take("project")
        environment.prepare(*tools)
        return steps

    return prepare


def launch(checkout, *words, **options):
    command = [sys.executable, checkout / "packaging" / "launch.py", *words]
    return subprocess.run(command, cwd=checkout.parent, capture_output=True, text=True, timeout=120, **options)


def test_each_part_is_installed_once_and_only_when_wanted(steps_of):
    assert steps_of() == EVERYTHING
    assert steps_of("test") == ["test"]
    assert steps_of("test") == steps_of() == []


@pytest.mark.parametrize("changed", ["pyproject.toml", "packaging/locks/app.txt"])
def test_a_changed_declaration_starts_afresh(steps_of, checkout, changed):
    steps_of("test")
    with (checkout / changed).open("a") as file:
        file.write("\n")
    assert steps_of("test") == [*EVERYTHING, "test"]


@pytest.mark.parametrize(("step", "redone"), [("project", [*EVERYTHING, "test"]), ("test", ["test"])])
def test_an_interrupted_set_up_is_finished(steps_of, step, redone):
    with pytest.raises(SystemExit, match="interrupted"):
        steps_of("test", interrupt=step)
    assert steps_of("test") == redone


def test_a_python_without_ensurepip_is_given_the_remedy(environment, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt install python3\.\d+-venv"):
        environment.prepare()


def test_an_old_python_is_given_the_remedy(environment, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        patched.setattr(sys, "version_info", (3, 10, 0))
        environment.__spec__.loader.exec_module(environment)


def test_a_failed_download_ends_in_a_sentence_on_standard_error(checkout):
    done = launch(checkout, env=os.environ | {"PIP_NO_INDEX": "1"})
    assert (done.returncode, done.stdout) == (1, "")
    assert "check your connection" in done.stderr.splitlines()[-1]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for triage is a shell script")
def test_arguments_streams_and_exit_code_pass_through(steps_of, environment, checkout):
    steps_of()
    program = environment.PROGRAMS / "triage"
    program.write_text('#!/bin/sh\nprintf "%s|" "$@"; cat; exit 3\n')
    program.chmod(0o755)
    done = launch(checkout, "classify", "two words", input="hello")
    assert (done.returncode, done.stdout, done.stderr) == (3, "classify|two words|hello", "")
