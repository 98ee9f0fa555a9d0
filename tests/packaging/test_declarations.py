"""What pyproject.toml, the locks and the credits say must agree with the source and with each other."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
GROUPS = PROJECT["dependency-groups"]
WANTED = {name: GROUPS[name] for name in GROUPS.keys() - {"build"}}
WANTED["app"] = PROJECT["project"]["dependencies"] + GROUPS["build"]


def lock(name):
    return (ROOT / "packaging" / "locks" / f"{name}.txt").read_text("utf-8")


def pins(name):
    return re.findall(r"^([\w.-]+)==(\S+)", lock(name), re.MULTILINE)


def test_every_folder_of_modules_is_a_listed_package():
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("triage/**/*.py")}
    assert set(PROJECT["tool"]["setuptools"]["packages"]) == folders | {"triage.resources"}


@pytest.mark.parametrize("name", sorted(WANTED))
def test_a_lock_meets_its_requirements_and_names_no_index(name):
    for wanted in map(Requirement, WANTED[name]):
        versions = [version for package, version in pins(name) if package == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), f"{wanted}: run packaging/lock.py"
    assert "://" not in lock(name)


def test_every_library_of_the_app_is_credited():
    credits = (ROOT / "docs" / "credits.md").read_text("utf-8").lower()
    assert [package for package, _ in pins("app") if package not in credits] == []
