# What goes into the bundle. packaging/bundle.py runs this.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.append(SPECPATH)
import notices

# Our libraries import these only for features that Triage does not use.
UNUSED = [
    *("_pytest", "hypothesis", "mypy", "psutil", "pygments", "pytest", "rich", "setuptools"),
    *("curses", "readline", "scipy", "sklearn", "tkinter"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
]
# A newer system's graphics drivers do not load beside older copies of these.
LEFT_TO_THE_SYSTEM = ("libgcc_s.so", "libstdc++.so")
LOADED_BY_NAME = ("triage", "dns.rdtypes", "keyring.backends", "phonenumbers.data")

analysis = Analysis(
    ["start.py"],
    hiddenimports=[
        *(module for package in LOADED_BY_NAME for module in collect_submodules(package)),
        "sqlalchemy.dialects.sqlite",
    ],
    datas=[
        *collect_data_files("triage.resources"),
        # Alembic reads its scripts from disk.
        *collect_data_files("triage.store.migrations", include_py_files=True),
        *copy_metadata("triage"),
        *copy_metadata("keyring"),  # its backends are entry points
    ],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    excludes=UNUSED,
)
binaries = [entry for entry in analysis.binaries if not entry[0].startswith(LEFT_TO_THE_SYSTEM)]
# Triage is in English only, and direct_url.json names a folder of the machine that built it.
datas = [entry for entry in analysis.datas if not entry[0].endswith((".qm", "direct_url.json"))]

modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False)
    for name, console in (("triage", True), ("triage-window", False))
]
folder = COLLECT(*programs, binaries, datas, name="triage", upx=False)

licences = Path(DISTPATH, "triage", "licences")
notices.copy_ours(licences)
notices.copy_from_wheels((Path(source) for source, _ in copy_metadata("triage", recursive=True)), licences)
if sys.platform == "linux":
    notices.copy_from_debian((Path(source) for _, source, _ in binaries), licences / "system")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(licences), prefix="licences"),
        name="Triage.app",
        bundle_identifier="org.triage.Triage",
        version=version("triage"),
        info_plist={"CFBundleExecutable": "triage-window", "LSBackgroundOnly": False},
    )
