import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="needs desktop-file-utils")
def test_the_entry_is_installed_for_mbox_and_eml_and_removed_again(tmp_path):
    share, data = shutil.copytree(ROOT / "packaging" / "desktop", tmp_path / "share"), tmp_path / "data"
    shutil.copy(ROOT / "resources" / "triage.svg", share)
    (tmp_path / "my $5 app").touch(0o755)

    def run(*words):
        settings = os.environ | {"XDG_DATA_HOME": str(data)}
        subprocess.run(["sh", share / "desktop-entry.sh", *words], cwd=tmp_path, env=settings, check=True)

    run("install", "my $5 app")
    entry = data / "applications" / "org.triage.Triage.desktop"
    subprocess.run(["desktop-file-validate", entry], check=True)
    assert rf'Exec="{tmp_path}/my \\$5 app" %F' in entry.read_text().splitlines()
    handlers = (data / "applications" / "mimeinfo.cache").read_text().splitlines()
    assert {f"{kind}={entry.name};" for kind in ("application/mbox", "message/rfc822")} <= set(handlers)
    assert len(list(data.rglob("org.triage.*"))) == 3
    run("remove")
    assert list(data.rglob("org.triage.*")) == []
