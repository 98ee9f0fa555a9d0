import sys
import time
from pathlib import Path

import pytest

from tests.support import TAUGHT, mail, rows, store, texts, write_mbox, write_table
from triage.actions import browsing, housekeeping, importing, labelling
from triage.actions.preview import preview
from triage.engine import search_index
from triage.engine.core import Engine
from triage.formats import AmbiguousTable, ReadOptions
from triage.message import Label


def labels(engine):
    return engine.snapshot().table.labels.tolist()


def test_equal_undated_rows_are_different_messages_and_a_second_import_adds_none(engine, tmp_path):
    path = write_table(tmp_path / "a.csv", [("ham", "", "ok"), ("ham", "", "ok"), ("spam", "", "win")])
    assert [str(store(engine, path)) for _ in range(2)] == ["3 added, 0 already there.", "0 added, 3 already there."]
    assert labels(engine) == [-1, -1, 1]


def test_a_mail_is_itself_by_content_and_not_by_its_id_alone(engine, tmp_path):
    first, second = (mail("Hi", body, headers="Message-ID: <same@example.com>\n") for body in ("one", "two"))
    store(engine, write_mbox(tmp_path / "a.mbox", [first, second, first]))
    summary = store(engine, write_mbox(tmp_path / "b.mbox", [b"Status: RO\r\n" + first.replace(b"\n", b"\r\n")]))
    assert (texts(engine, [1, 2, 3]), summary.already_there) == (["one", "two"], 1)


def test_bytes_date_and_origin_survive_a_restart(engine, tmp_path):
    raw = b"X-Keywords: Junk\n" + mail("Hi", "caf\xe9")
    store(engine, write_mbox(tmp_path / "a.mbox", [raw, mail("Other", "text")]))
    labelling.label(engine, [2], Label.HAM)
    engine.close()
    with Engine() as again:
        (stored,) = browsing.load(again, [1], with_raw=True)
        assert (stored.message.raw, stored.message.date.isoformat()) == (raw, "2024-03-12T08:30:00+00:00")
        assert [again.snapshot().status_of(number)[:2] for number in (1, 2)] == [(Label.SPAM, False), (Label.HAM, True)]


@pytest.mark.parametrize(
    ("how", "expected"),
    [((True, None), [1, 0]), ((True, Label.HAM), [1, -1]), ((False, Label.HAM), [-1, -1]), ((False, None), [0, 0])],
)
def test_each_way_of_labelling(engine, tmp_path, how, expected):
    store(engine, write_table(tmp_path / "a.csv", [("spam", "", "win"), ("", "", "hello")]), *how)
    assert labels(engine) == expected


def test_no_import_replaces_a_click_or_brings_back_a_cleared_label(engine, tmp_path):
    store(engine, path := write_table(tmp_path / "a.csv", rows(3)))
    labelling.label(engine, [1], Label.HAM)
    labelling.label(engine, [2], None)
    store(engine, path, False, Label.SPAM)
    assert labels(engine) == [-1, 0, 1]


@pytest.mark.parametrize("other", ["Archive", "Work"])
def test_a_junk_mark_outranks_the_rest_whichever_comes_first(engine, tmp_path, other):
    (folder := tmp_path / "mail").mkdir()
    write_mbox(folder / "Junk", [mail("Win", "cash")])
    write_mbox(folder / other, [mail("Win", "cash"), mail("Hi", "lunch")])
    write_mbox(folder / "Sent", [mail("Re", "mine")])
    assert preview(engine, folder).has_junk_folder
    assert str(store(engine, folder, True, Label.HAM)) == "2 added, 1 already there, 1 skipped (1 sent)."
    assert labels(engine) == [1, -1]


def test_one_bad_file_does_not_stop_the_others(engine, tmp_path):
    (empty := tmp_path / "empty").touch()
    paths = empty, tmp_path / "missing", write_table(tmp_path / "a.csv", rows(3))
    summary = importing.run(engine, map(importing.Request, paths))
    assert summary.added == 3
    assert ["is empty" in summary.problems[0], "Could not open" in summary.problems[1]] == [True, True]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the kernel's list of locks")
def test_importing_the_folder_that_holds_the_database_keeps_its_locks(taught, home):
    def locks():
        inodes = [f":{file.stat().st_ino} " for file in taught.database.files() if file.exists()]
        return sum(inode in line for line in Path("/proc/locks").read_text().splitlines() for inode in inodes)

    write_table(home / "a.csv", rows(3, start=500))
    before = locks()
    summary = store(taught, home)
    assert (summary.added, summary.problems) == (3, [])
    assert locks() == before > 0


def test_a_cancelled_import_keeps_its_batches_and_a_second_completes_it(engine, tmp_path):
    path = write_table(tmp_path / "a.csv", rows(4500))
    summary = importing.run(engine, [importing.Request(path)], lambda share, summary: False)
    assert summary.cancelled and 0 < summary.added < 4500
    assert store(engine, path).added == 4500 - summary.added


def test_a_preview_counts_marks_and_asks_about_unclear_dates(engine, tmp_path):
    assert preview(engine, write_table(tmp_path / "a.csv", TAUGHT))[2:6] == (120, 27, 53, True)
    (path := tmp_path / "b.csv").write_text("date,text\n01/02/2024,hello there\n")
    assert isinstance(preview(engine, path).error, AmbiguousTable)
    assert preview(engine, path, ReadOptions(day_first=True)).found == 1


def test_removing_a_source_removes_all_that_it_taught(taught):
    before = taught.retrain().scores.log_odds.tolist()
    assert importing.add_samples(taught).added == 150
    labelling.label(taught, [130], Label.SPAM)
    labelling.set_rule(taught, "80411", Label.SPAM)
    assert taught.retrain().scores.log_odds[:120].tolist() != before
    assert housekeeping.remove_source(taught, 2) == 150
    assert (taught.retrain().scores.log_odds.tolist(), labelling.rules(taught)) == (before, {})


def test_a_message_stays_while_another_source_gives_it(engine, tmp_path):
    store(engine, write_table(tmp_path / "a.csv", rows(4)))
    store(engine, write_table(tmp_path / "b.csv", rows(2, labelled=False)))
    assert housekeeping.remove_source(engine, 1) == 2
    assert engine.retrain().table.labels.tolist() == [0, 0]
    assert next(browsing.load(engine, [1])).source.endswith("b.csv")


@pytest.mark.parametrize(
    "forget", [housekeeping.erase_everything, lambda engine: housekeeping.remove_source(engine, 1)]
)
def test_what_is_removed_leaves_no_words_on_the_disk(taught, home, forget):
    assert len(search_index.find(taught, "voucher"))
    forget(taught)
    assert not any(b"voucher" in file.read_bytes() for file in home.iterdir())
    assert not len(search_index.find(taught, "voucher"))


@pytest.mark.parametrize(
    ("again", "expected"),
    [((False, None), [0, 0]), ((), [-1, 1]), ((True, Label.HAM), [-1, -1]), ((False, Label.HAM), [-1, -1])],
)
def test_a_later_import_mends_a_mistaken_one(engine, tmp_path, again, expected):
    store(engine, path := write_table(tmp_path / "a.csv", [("ham", "", "hello"), ("", "", "lunch")]), False, Label.SPAM)
    store(engine, path, *again)
    assert labels(engine) == expected


def test_a_label_follows_a_mail_between_folders_and_outlives_its_last(engine, tmp_path):
    maildir = tmp_path / "Maildir"
    for folder in ("cur", ".Junk/cur"):
        (maildir / folder).mkdir(parents=True)
    (maildir / "cur/1710412100.M0.host").write_bytes(mail("Stay", "here"))
    (path := maildir / ".Junk/cur/1710412200.M1.host").write_bytes(mail("Choir", "Bring the music."))
    for folder, expected in ((".Junk/cur", 1), ("cur", 0), (".Junk/cur", 1), ("..", 1)):
        path = path.rename(maildir / folder / path.name)
        store(engine, maildir)
        assert labels(engine) == [expected, 0]
    assert next(browsing.load(engine, [1])).message.folder is None
    assert housekeeping.remove_source(engine, 1) == 2


def test_a_mail_rescued_into_another_source_loses_its_junk_label(engine, tmp_path):
    rescued, spam = mail("Choir", "Bring the music."), mail("Win", "cash")
    store(engine, write_mbox(tmp_path / "Junk", [rescued, spam]))
    store(engine, write_mbox(tmp_path / "Inbox", [rescued]))
    store(engine, write_mbox(tmp_path / "Junk", [spam]))
    assert labels(engine) == [0, 1]


def test_a_refresh_reads_grown_files_as_before_and_assumes_nothing_of_the_new(engine, tmp_path):
    lines = ["day,note,text", "01/02/2024,ham,first text"]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    importing.add_samples(engine)
    columns = ReadOptions(text=2, label=1, date=0, day_first=True)
    importing.run(engine, [importing.Request(path, importing.Labelling(False, Label.SPAM), columns)])
    assert importing.changed_sources(engine) == []
    time.sleep(0.02)  # a tick of the file system's clock
    path.write_text("\n".join([*lines, "02/03/2024,,second text"]))
    assert [source.name for source in importing.changed_sources(engine)] == ["a.csv"]
    assert str(importing.refresh(engine)) == "1 added, 1 already there."
    assert (labels(engine)[150:], importing.changed_sources(engine)) == ([1, 0], [])
    path.unlink()
    assert importing.changed_sources(engine) == []


def test_the_samples_bring_labels_of_both_classes_for_both_kinds(engine):
    importing.add_samples(engine)
    snapshot = engine.retrain()
    assert len(snapshot.table.kinds) == 2 and not snapshot.still_needed()
