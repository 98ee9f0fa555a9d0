"""Copies are stored once, and different messages never become one."""

import base64
import csv

import pytest

from tests.support import mail, store, write_mbox
from triage.actions import browsing, exporting, importing
from triage.engine.core import Engine


def table(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["sender,date,text", *rows]), "utf-8")
    return path


def added(engine, *paths):
    return [store(engine, path).added for path in paths]


def html(body, headers=""):
    return mail("Invoice", body, headers=f"{headers}Content-Type: text/html\n")


@pytest.mark.parametrize(("date", "expected"), [("2024-03-14", 2), ("2024-03-14 10:30", 2), ("2024-03-14 10:30:07", 1)])
def test_equal_rows_are_different_messages_unless_dated_to_the_second(engine, tmp_path, date, expected):
    path = table(tmp_path / "a.csv", *[f"+447700900123,{date},ok then"] * 2)
    assert added(engine, path, path) == [expected, 0]


def test_two_backups_in_one_folder_share_their_rows(engine, tmp_path):
    for name, count in (("march", 2), ("april", 3)):
        table(tmp_path / "backups" / f"{name}.csv", *["+447700900123,2024-03-14 10:30,ok then"] * count)
    assert added(engine, tmp_path / "backups") == [3]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("+12125550123", "+13125550123", 1), ("+447700900123", "+917700900123", 1), ("07700900123", "+447700900123", 0)],
)
def test_numbers_are_compared_as_numbers(engine, tmp_path, first, second, expected):
    paths = (table(tmp_path / f"{sender}.csv", f"{sender},2024-03-14 10:30:07,ok then") for sender in (first, second))
    assert added(engine, *paths) == [1, expected]


def test_a_table_without_zones_is_the_same_in_any_zone(engine, tmp_path, time_zone):
    hourly = [f"80411,2024-03-14 {hour}:00:07,All is well" for hour in (10, 11, 12)]
    time_zone("Europe/London")
    assert added(engine, table(tmp_path / "a.csv", *hourly[:2])) == [2]
    assert added(engine, table(tmp_path / "phone.csv", "80411,2024-03-14T11:00:07+01:00,All is well")) == [0]
    for zone, expected in (("Europe/Berlin", 1), ("Asia/Kathmandu", 0)):
        time_zone(zone)
        assert added(engine, table(tmp_path / "a.csv", *hourly)) == [expected]


@pytest.mark.parametrize("headers", ["", "Message-ID: <1@example.com>\n"])
def test_mails_that_differ_only_in_a_link_are_two(engine, tmp_path, headers):
    mails = [html(f'<a href="https://{host}.example/">Pay</a>', headers) for host in ("bank", "thief")]
    assert added(engine, write_mbox(tmp_path / "a.mbox", mails)) == [2]


@pytest.mark.parametrize("together", [True, False])
def test_a_mail_that_a_server_encoded_anew_is_the_same(engine, tmp_path, together):
    body, headers = '<a href="https://bank.example/">Pay</a>', "Message-ID: <1@example.com>\n"
    mails = [
        html(body, headers),
        html(base64.b64encode(body.encode()).decode(), f"{headers}Content-Transfer-Encoding: base64\n"),
    ]
    files = [mails] if together else [mails[:1], mails[1:]]
    assert sum(added(engine, *(write_mbox(tmp_path / f"{n}.mbox", some) for n, some in enumerate(files)))) == 1


@pytest.fixture
def exported(engine, tmp_path):
    """A mailbox with mails that only their bytes tell apart, and its export as CSV."""
    mails = [mail("Hi", "Same words", headers=f"Message-ID: <{number}@example.com>\n") for number in (1, 2)]
    mails += [b"From: bo@example.com\nSubject: Undated\n\nAgain\n"] * 2
    importing.add_samples(engine)
    store(engine, write_mbox(tmp_path / "a.mbox", mails))
    snapshot = engine.retrain()
    exporting.export(engine, snapshot, snapshot.table.ids, tmp_path / "out.csv")
    return tmp_path / "out.csv"


def test_an_export_is_the_same_messages_here_and_elsewhere(engine, exported, tmp_path):
    assert added(engine, exported) == [0]
    with Engine(tmp_path / "other.db") as other:
        assert added(other, exported, exported, tmp_path / "a.mbox") == [154, 0, 0]
        assert all(stored.message.raw for stored in browsing.load(other, range(151, 155), with_raw=True))
        assert len(other.retrain().scores.log_odds) == 154


def test_an_export_without_its_ids_adds_nothing_to_its_own_database(engine, exported):
    with exported.open(encoding="utf-8-sig", newline="") as file:
        rows = [row[:7] for row in csv.reader(file)]
    with exported.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert added(engine, exported) == [0]


def test_an_undated_mail_gets_its_date_when_it_is_met_in_a_mailbox(engine, tmp_path):
    (path := tmp_path / "a.eml").write_bytes(raw := b"From: bo@example.com\nTo: a@example.com\nSubject: Hi\n\nAgain\n")
    assert added(engine, path, write_mbox(tmp_path / "a.mbox", [raw]), path) == [1, 0, 0]
    assert next(browsing.load(engine, [1])).message.date.year == 2024


def test_a_new_row_never_replaces_an_old_one_of_the_same_day(engine, tmp_path):
    store(engine, table(tmp_path / "a.csv", "80411,2024-03-14,Your parcel is on its way"))
    with engine.database.writing() as connection:
        connection.exec_driver_sql("UPDATE messages SET reader_version = 0")
    assert added(engine, table(tmp_path / "a.csv", "80411,2024-03-14,Your parcel has arrived")) == [1]


def test_a_row_that_an_older_reader_took_for_a_text_becomes_the_mail(engine, tmp_path):
    store(
        engine,
        path := table(
            tmp_path / "export", "ann@example.com,2024-03-12T08:30:00+00:00,Subject: Hi See you there at six"
        ),
    )
    with engine.database.writing() as connection:
        connection.exec_driver_sql("UPDATE messages SET reader_version = 0")
    assert added(engine, write_mbox(path, [mail("Hi", "See you there at six")]), path) == [0, 0]
    assert [stored.message[:2] for stored in browsing.load(engine, engine.retrain().table.ids)] == [
        ("email", "See you there at six")
    ]
