"""A database of release 1.0.0, made from real files."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.formats.helpers import CASES
from tests.support import store
from triage import formats
from triage.actions import browsing, housekeeping, importing
from triage.engine.core import Engine

DUMP = Path(__file__).with_name("released") / "0001-cases.sql"


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db", isolation_level=None)) as connection:
        connection.executescript(DUMP.read_text("utf-8"))
        for source_id, name in connection.execute("SELECT id, path FROM sources").fetchall():
            connection.execute("UPDATE sources SET path = ? WHERE id = ?", (str(CASES / name), source_id))
    return path


def change(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def read_everything(engine):
    return {stored.id: stored.message[:4] for stored in browsing.load(engine, engine.snapshot().table.ids)}


def test_importing_its_files_again_adds_nothing_and_keeps_every_label(old, time_zone):
    expected = dict(change(old, "SELECT message_id, label FROM placements"))
    expected |= dict(change(old, "SELECT message_id, label FROM clicks"))
    time_zone("America/New_York")
    with Engine(old) as engine:
        for _ in range(2):
            snapshot = engine.retrain()
            assert {number: snapshot.status_of(number).label for number in snapshot.table.ids.tolist()} == expected
            assert [store(engine, Path(source.path)).added for source in housekeeping.sources(engine)] == [0] * 9


def test_what_an_older_reader_garbled_is_read_again_in_place(old, tmp_path):
    with Engine(tmp_path / "new.db") as fresh:
        paths = change(old, "SELECT path FROM sources ORDER BY id")
        importing.run(fresh, [importing.Request(Path(path)) for (path,) in paths])
        expected = read_everything(fresh)
    dated = "SELECT id FROM messages WHERE kind = 'email' OR timestamp"
    change(old, f"UPDATE contents SET text = 'Garbled: ' || text WHERE message_id IN ({dated})")
    change(old, f"UPDATE messages SET subject = '=?garbled?=' WHERE id IN ({dated})")
    with Engine(old) as engine:
        mail = {number: fields for number, fields in read_everything(engine).items() if fields[0] == "email"}
        assert mail and mail.items() <= expected.items()  # from its stored bytes, with no file at hand
        importing.run(engine, [importing.Request(Path(source.path)) for source in housekeeping.sources(engine)])
        assert read_everything(engine) == expected
        assert len(engine.retrain().scores.log_odds) == len(expected)


def test_the_upgrade_reports_progress_and_goes_on_after_an_interruption(old):
    reports = []

    def interrupt(activity, share):
        reports.append((activity, share))
        if share == 1:
            raise KeyboardInterrupt

    count = change(old, "SELECT count(*) FROM messages")
    with pytest.raises(KeyboardInterrupt):
        Engine(old, progress=interrupt)
    assert change(old, "SELECT count(*) FROM placements") == count
    with Engine(old, progress=lambda *report: reports.append(report)) as engine:
        assert [(len(engine.retrain().table.ids),)] == count
    assert [activity for activity, share in reports if share == 1][-2:] == [
        "Upgrading the database",
        "Reading the stored messages again",
    ]


def test_a_newer_reader_parses_stored_mail_once(old, monkeypatch):
    Engine(old).close()
    change(old, "UPDATE messages SET subject = 'stale' WHERE kind = 'email'")
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)
    reports = []
    for _ in range(2):
        Engine(old, progress=lambda *report: reports.append(report)).close()
    assert (len(reports), change(old, "SELECT count(*) FROM messages WHERE subject = 'stale'")) == (1, [(0,)])


def test_the_ids_of_removed_messages_stay_unused(old):
    change(old, "UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'messages'")
    with Engine(old) as engine:
        store(engine, CASES / "android/sms-emoji.xml")
        assert engine.snapshot().table.ids[-1] > 5000
