import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import rows, store, write_table
from triage.actions import housekeeping, labelling
from triage.engine import search_index
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import Label
from triage.store import sqlite_files

RELEASED = Path(__file__).with_name("released") / "0001.sql"


def count(path):
    with Engine(Path(path), create=False) as engine:
        return len(engine.retrain().table.ids)


@pytest.fixture
def backup(taught, tmp_path):
    """A backup of 120 messages, beside an open database that has since grown to 123."""
    housekeeping.back_up(taught, path := tmp_path / "backup.db")
    store(taught, write_table(tmp_path / "later.csv", rows(3, start=500)))
    return path


@pytest.mark.parametrize("ending", ["", "-wal", "-shm", "-journal", " by a link"])
def test_a_backup_never_lands_on_a_database_in_use(taught, backup, tmp_path, ending):
    target = Path(f"{taught.path}{ending}")
    if "link" in ending:
        (target := tmp_path / "link").symlink_to(taught.path)
    with Engine(backup) as other:
        for source in (other, taught):
            with pytest.raises(TriageError, match="another name"):
                housekeeping.back_up(source, target)
    taught.close()
    assert count(taught.path) == 123


def test_a_backup_may_replace_an_earlier_one(taught, backup):
    housekeeping.back_up(taught, backup)
    assert count(backup) == 123


def test_restoring_keeps_the_replaced_database_aside_until_everything_is_erased(taught, backup, home):
    before = backup.read_bytes()
    with pytest.raises(TriageError, match="in use"):
        housekeeping.restore(backup, None)
    taught.close()
    said = housekeeping.restore(backup, None)
    (aside,) = home.glob("*.replaced-*")
    assert str(aside) in said
    assert (count(taught.path), count(aside), backup.read_bytes()) == (120, 123, before)
    with Engine() as engine:
        housekeeping.erase_everything(engine)
    assert not aside.exists()


def test_failing_to_open_a_damaged_database_does_not_keep_it_in_use(backup, tmp_path):
    (damaged := tmp_path / "damaged.db").write_bytes(backup.read_bytes()[:40_000])
    with pytest.raises(TriageError) as failure:  # held, with every frame in it
        Engine(damaged)
    housekeeping.restore(backup, damaged)
    assert "damaged" in str(failure.value) and count(damaged) == 120


def test_a_damaged_database_with_a_stale_log_is_restored(taught, backup):
    log = Path(f"{taught.path}-wal")
    stale = log.read_bytes()
    taught.close()
    taught.path.write_bytes(b"ruined" * 10_000)
    log.write_bytes(stale)
    housekeeping.restore(backup, None)
    assert count(taught.path) == 120


@pytest.mark.parametrize("flaw", ["missing", "empty", "not a database", "cut short", "newer", "itself"])
def test_a_bad_backup_is_refused_and_changes_nothing(taught, backup, home, flaw):
    taught.close()
    if flaw == "newer":
        with closing(sqlite3.connect(backup, isolation_level=None)) as connection:
            connection.execute("UPDATE alembic_version SET version_num = '9999'")
    elif flaw in ("missing", "itself"):
        backup = taught.path if flaw == "itself" else backup.with_name("none")
    else:
        backup.write_bytes(
            {"empty": b"", "not a database": b"Dear diary" * 99}.get(flaw, backup.read_bytes()[:100_000])
        )
    with pytest.raises(TriageError, match="itself" if flaw == "itself" else backup.name):
        housekeeping.restore(backup, None)
    assert (count(taught.path), list(home.glob("*.replaced-*"))) == (123, [])


def test_a_backup_of_the_first_release_is_restored(tmp_path):
    with closing(sqlite3.connect(old := tmp_path / "old.db")) as connection:
        connection.executescript(RELEASED.read_text("utf-8"))
    assert housekeeping.restore(old, tmp_path / "new" / "triage.db") == "Restored old.db."
    assert count(tmp_path / "new" / "triage.db") == 3


def test_a_backup_on_a_read_only_drive_is_listed_and_searched_and_left_as_it_is(backup, tmp_path, monkeypatch):
    # Root may write anywhere, so the drive is made read-only at the one call that asks.
    monkeypatch.setattr(sqlite_files.os, "access", lambda path, mode: not Path(path).is_relative_to(tmp_path))
    before = backup.read_bytes(), sorted(tmp_path.iterdir())
    with Engine(backup) as engine:
        assert len(engine.retrain().table.ids) == 120 and len(search_index.find(engine, "voucher"))
        with pytest.raises(TriageError, match="read-only"):
            labelling.label(engine, [100], Label.SPAM)
        assert (backup.read_bytes(), sorted(tmp_path.iterdir())) == before
