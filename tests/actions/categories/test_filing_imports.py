import pytest

from tests.support import mail, store, write_mbox, write_table
from tests.topics import KNOWN, filed, id_of, names, store_filed, topic_rows
from triage.actions import housekeeping, importing
from triage.actions.categories import editing
from triage.actions.categories.importing import Filing
from triage.errors import TriageError


def test_tags_become_categories_only_when_asked(engine, tmp_path):
    store(engine, write_table(tmp_path / "a.csv", topic_rows(1)))
    assert names(engine) == []
    store_filed(engine, tmp_path / "a.csv", topic_rows(1), Filing(use_tags=True, except_tags=["Codes", "Parcels"]))
    assert filed(engine) == [None, None, "Family"]


def test_folders_and_gmail_labels_become_categories(engine, tmp_path):
    (folder := tmp_path / "Mail").mkdir()
    for name in ("Inbox", "Junk", "Receipts"):
        write_mbox(folder / f"{name}.mbox", [mail(name, "Hello")])
    labelled = [f"X-Gmail-Labels: {labels}\n".encode() + mail(labels, "Hi") for labels in ("Inbox,Trips", "Important")]
    paths = folder, write_mbox(tmp_path / "All mail.mbox", labelled)
    importing.run(engine, [importing.Request(path, filing=Filing(use_tags=True)) for path in paths])
    assert filed(engine) == [None, None, "Receipts", "Trips", None]


def test_reading_a_file_again_follows_renames_merges_and_removals(engine, tmp_path):
    store_filed(engine, path := tmp_path / "a.csv", topic_rows(1))
    editing.rename(engine, id_of(engine, "Codes"), "Logins")
    editing.remove(engine, id_of(engine, "Parcels"), id_of(engine, "Logins"))
    editing.remove(engine, id_of(engine, "Family"))
    store(engine, write_table(path, topic_rows(2)))
    assert (names(engine), filed(engine)) == (["Logins"], ["Logins", "Logins", None] * 2)


def test_a_message_follows_its_tag_but_never_against_the_user(engine, tmp_path):
    store_filed(engine, path := tmp_path / "a.csv", table := topic_rows(1))
    editing.file(engine, [3], None)
    store(engine, write_table(path, [(tag, *row[1:]) for tag, row in zip(("Family", "", "Codes"), table, strict=True)]))
    assert filed(engine) == ["Family", None, None]


def test_the_later_import_stands_until_its_source_is_removed(engine, tmp_path):
    store_filed(engine, tmp_path / "a.csv", topic_rows(1))
    store_filed(engine, tmp_path / "b.csv", topic_rows(1), Filing("family"))
    assert filed(engine) == ["Family"] * 3
    housekeeping.remove_source(engine, housekeeping.sources(engine)[1].id)
    assert filed(engine) == list(KNOWN)


def test_a_bad_name_is_refused_before_anything_is_stored(engine, tmp_path):
    with pytest.raises(TriageError, match="cannot name a category"):
        store_filed(engine, tmp_path / "a.csv", topic_rows(1), Filing("none"))
    assert filed(engine) == []


def test_tags_past_the_limit_are_reported_and_their_messages_kept(engine, tmp_path):
    summary = store_filed(engine, tmp_path / "a.csv", [(f"Tag {n}", "", f"text {n}") for n in range(101)])
    assert (summary.added, len(names(engine)), filed(engine)[-1]) == (101, 100, None)
    assert "“Tag 100”" in summary.problems[0] and "at most 100" in summary.problems[0]
    assert len(summary.problems) == 1
