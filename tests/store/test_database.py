import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support import mail, store, texts, write_mbox, write_table
from triage.actions import housekeeping, labelling
from triage.engine.core import Engine
from triage.message import Label
from triage.store import database, migrations, schema, sqlite_files, tables
from triage.store.accounts import schema as accounts_schema  # noqa: F401  (adds its tables to the metadata)
from triage.store.database import Database
from triage.store.failures import StoreError

RELEASED = sorted(Path(__file__).with_name("released").glob("[0-9][0-9][0-9][0-9].sql"))
NEXT_MIGRATION = """
import os
from alembic import op
revision, down_revision = "9000", "{}"
def upgrade():
    op.execute("CREATE TABLE added (x)")
    op.execute("DELETE FROM places" if os.environ.get("DIE") else "SELECT 1")
    if os.environ.get("DIE"):
        os._exit(9)
"""


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_what_a_new_database_has(engine, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(RELEASED[0].read_text("utf-8"))
    assert migrations.known_revisions()[0] == schema.REVISION
    with Engine(path) as migrated, migrated.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, tables.metadata) == []
    # Alembic does not compare these options.
    options = "SELECT name, sql LIKE '%AUTOINCREMENT%', sql LIKE '%WITHOUT ROWID%' FROM sqlite_master WHERE sql != ''"
    assert sorted(sql(path, options)) == sorted(sql(engine.path, options))


def test_the_file_is_private_with_a_log_and_foreign_keys(engine):
    with engine.database.reading() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "foreign_keys")]
    assert settings == ["wal", 1]
    assert os.name == "nt" or stat.S_IMODE(engine.path.stat().st_mode) == 0o600


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_database_opens_whole(dump, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(dump.read_text("utf-8"))
    with Engine(path) as engine:
        snapshot = engine.retrain()
        assert texts(engine, snapshot.table.ids) == ["Claim your prize", "See you at six", "The report is attached."]
        assert [snapshot.status_of(number).label for number in (1, 2, 3)] == [Label.SPAM, Label.HAM, Label.HAM]
        assert labelling.rules(engine) == {"ann@example.com": Label.HAM}
        assert [source.size for source in housekeeping.sources(engine)] == [2, 1]
        phone = write_table(tmp_path / "phone.csv", [("", "80411", "Claim your prize")])
        mailbox = write_mbox(tmp_path / "mail.mbox", [mail("Report", "The report is attached.")])
        assert [store(engine, path).already_there for path in (phone, mailbox)] == [1, 1]


def test_a_newer_database_is_refused_and_left_untouched(taught):
    taught.close()
    sql(taught.path, "UPDATE alembic_version SET version_num = '9999'")
    before = taught.path.read_bytes()
    with pytest.raises(StoreError, match="newer Triage"):
        Database(taught.path)
    assert taught.path.read_bytes() == before


@pytest.mark.parametrize("content", [b"Dear diary, " * 500, b"x", None])
def test_a_file_that_is_not_ours_is_named_and_left(content, tmp_path):
    path = tmp_path / "other.db"
    if content:
        path.write_bytes(content)
    else:  # another program's database, with rows still in its log
        shutil.copytree(Path(__file__).parents[1] / "formats/cases/imessage/wal", tmp_path, dirs_exist_ok=True)
        path = tmp_path / "chat.db"
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(StoreError, match="not a Triage database"):
        Database(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:32768].ljust(len(data), b"\xff")]
)
def test_a_damaged_database_is_named_and_left(taught, damage):
    taught.close()
    taught.path.write_bytes(damaged := damage(taught.path.read_bytes()))
    with pytest.raises(StoreError, match="damaged"), Engine() as engine:
        engine.retrain()
    assert taught.path.read_bytes() == damaged


def test_a_migration_takes_a_backup_and_survives_a_kill(taught, tmp_path):
    taught.close()
    later = shutil.copytree(Path(database.__file__).parents[1], tmp_path / "triage")
    (later / "store/migrations/versions/9000_later.py").write_text(NEXT_MIGRATION.format(schema.REVISION))
    source = later / "store/schema.py"
    source.write_text(source.read_text().replace(f'REVISION = "{schema.REVISION}"', 'REVISION = "9000"'))

    def open_with_later_release(**environment):
        command = [sys.executable, "-m", "triage", "sources"]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True).returncode

    counted = "SELECT version_num, (SELECT count(*) FROM places) FROM alembic_version"
    assert open_with_later_release(DIE="yes") == 9
    assert sql(taught.path, counted) == [(schema.REVISION, 120)]
    assert open_with_later_release() == 0
    assert sql(taught.path, counted) == [("9000", 120)]
    assert sql(f"{taught.path}.before-9000.backup", counted) == [(schema.REVISION, 120)]


def test_a_failure_never_quotes_message_text(engine):
    with pytest.raises(Exception, match="no such table") as caught, engine.database.writing() as connection:
        connection.exec_driver_sql("INSERT INTO missing VALUES (?)", ("a secret",))
    assert "secret" not in str(caught.value)


def test_many_may_make_one_database_at_once(tmp_path):
    script = (
        "import pathlib, sys; from triage.store import database\n"
        "for line in sys.stdin: database.Database(pathlib.Path(line.strip())).close(); print('opened', flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        racers = [stack.enter_context(subprocess.Popen([sys.executable, "-c", script], **pipes)) for _ in range(4)]
        for number in range(40):
            for racer in racers:
                print(tmp_path / f"{number}.db", file=racer.stdin, flush=True)
            assert [racer.stdout.readline() for racer in racers] == ["opened\n"] * 4


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be moved")
@pytest.mark.parametrize("fate", ["moved", "deleted", "replaced"])
def test_no_label_is_accepted_once_the_file_has_gone(taught, tmp_path, fate):
    labelling.label(taught, [100], Label.SPAM)
    snapshot = taught.snapshot()
    taught.path.unlink() if fate == "deleted" else taught.path.rename(tmp_path / "moved.db")
    if fate == "replaced":
        taught.path.write_bytes(b"")
    for attempt in (lambda: labelling.label(taught, [101], Label.SPAM), lambda: taught.changes_since(snapshot)):
        with pytest.raises(StoreError, match="moved, deleted or replaced"):
            attempt()
    taught.close()
    assert taught.path.exists() == (fate == "replaced")
    if fate != "deleted":
        with Engine(tmp_path / "moved.db") as moved:
            assert [moved.snapshot().status_of(number).label for number in (100, 101)] == [Label.SPAM, None]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\my mail.db"), "file:////server/share/my%20mail.db?mode=rw"),
        (PureWindowsPath(r"C:\Users\a.db"), "file:///C:/Users/a.db?mode=rw"),
        (PurePosixPath("/home/what?#%.db"), "file:///home/what%3F%23%25.db?mode=rw"),
    ],
)
def test_any_path_makes_a_uri_with_no_host(path, uri):
    assert sqlite_files.uri(path, "mode=rw") == uri


def test_no_statement_needs_more_than_sqlite_3_34():
    newer = re.compile(r"\.returning\(|\bRETURNING\b|DROP COLUMN|drop_column|->>|\bSTRICT\b|unixepoch\(|MATERIALIZED")
    sources = Path(database.__file__).parents[1].rglob("*.py")
    assert [path.name for path in sources if newer.search(path.read_text("utf-8"))] == []
