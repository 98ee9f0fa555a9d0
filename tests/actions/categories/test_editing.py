import pytest

from tests.support import store_texts
from tests.topics import KNOWN, filed, id_of, names, sorted_into, store_filed, topic_rows
from triage.actions import housekeeping
from triage.actions.categories import editing
from triage.actions.history import History
from triage.errors import TriageError
from triage.store.categories import rows


def everything(engine):
    with engine.database.reading() as connection:
        return rows.read(connection, engine.snapshot().table.ids)


EDITS = {
    "add": lambda engine: editing.add(engine, editing.USUAL_NAMES[:2]),
    "rename": lambda engine: editing.rename(engine, 1, "CODES"),
    "recolour": lambda engine: editing.recolour(engine, 1, "grey"),
    "move": lambda engine: editing.move(engine, 3, 1),
    "remove": lambda engine: editing.remove(engine, 2),
    "merge": lambda engine: editing.remove(engine, 2, 1),
    "file": lambda engine: editing.file(engine, [1, 30, 40], 3),
    "file under none": lambda engine: editing.file(engine, [1, 30], None),
    "file in new": lambda engine: editing.file_in_new(engine, [1, 30], "Work"),
    "rule": lambda engine: editing.set_rules(engine, ["Shop <SHOP@example.com>"], 1),
    "no rule": lambda engine: editing.set_rules(engine, ["shop@example.com"], None),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_every_edit_is_undone_and_redone_exactly(topics, edit):
    editing.file(topics, [1, 30], 2)
    editing.set_rules(topics, ["shop@example.com"], 2)
    history, before = History(topics), (everything(topics), filed(topics))
    history.record(edit(topics))
    after = everything(topics), filed(topics)
    assert after != before
    history.undo()
    assert (everything(topics), filed(topics)) == before
    history.redo()
    assert (everything(topics), filed(topics)) == after


def test_undo_leaves_what_another_writer_did_since(topics, tmp_path):
    history = History(topics)
    history.record(editing.file_in_new(topics, [30, 31], "Work"))
    editing.file(topics, [31], 1)
    editing.file(topics, [32], id_of(topics, "Work"))
    history.undo()
    assert filed(topics)[29:32] == [None, "Codes", "Work"]

    history.record(editing.remove(topics, 2))
    editing.add(topics, ["parcels"])
    history.undo()
    assert filed(topics)[1] == "Parcels (2)"


def test_undo_passes_over_messages_that_are_gone(topics):
    history = History(topics)
    history.record(editing.remove(topics, 1))
    housekeeping.remove_source(topics, housekeeping.sources(topics)[0].id)
    history.undo()
    assert names(topics) == list(KNOWN)
    assert not any(filed(topics))


def test_a_merge_passes_on_messages_and_rules_and_a_removal_keeps_the_messages(topics):
    editing.set_rules(topics, ["@shop.example"], 2)
    assert editing.remove(topics, 2, 1).description == "Merged Parcels into Codes"
    assert filed(topics)[:3] == ["Codes", "Codes", "Family"]
    assert topics.snapshot().table.categories.rules == {"@shop.example": 1}
    editing.remove(topics, 1)
    assert filed(topics) == [None, None, "Family"] * 8 + [None] * 30


@pytest.mark.parametrize("name", ["", " \n", "None", "unsorted", "Spam", "codes ", "x" * 101, "\x1b"])
def test_bad_names_are_refused(topics, name):
    for attempt in (lambda: editing.add(topics, ["Fine", name]), lambda: editing.rename(topics, 2, name)):
        with pytest.raises(TriageError):
            attempt()
    assert names(topics) == list(KNOWN)


def test_a_hundred_categories_work_and_one_more_is_refused(engine, tmp_path):
    table = [(f"Kind {number}", "", f"w{number}a w{number}b w{number}c {n}") for number in range(100) for n in "xy"]
    store_filed(engine, tmp_path / "many.csv", table)
    with pytest.raises(TriageError, match="at most 100 categories"):
        editing.add(engine, ["One more"])
    ids = store_texts(engine, tmp_path, "w99a w99b w99c z", "w0a w0b w0c z")
    assert sorted_into(engine, ids) == ["Kind 99", "Kind 0"]


def test_an_unknown_message_or_category_changes_nothing(topics):
    before = everything(topics)
    for attempt in (lambda: editing.file_in_new(topics, [1, 999], "Work"), lambda: editing.file(topics, [1], 99)):
        with pytest.raises(TriageError, match="Nothing was changed"):
            attempt()
    with pytest.raises(TriageError, match="into itself"):
        editing.remove(topics, 1, 1)
    assert everything(topics) == before


def test_a_rule_outranks_a_guess_and_the_user_outranks_a_rule(topics, tmp_path):
    ids = store_texts(topics, tmp_path, *(text for _, _, text in topic_rows(1, 500)), sender="+447700900123")
    editing.set_rules(topics, ["07700 900123"], 3)
    editing.file(topics, ids[:1], 2)
    assert sorted_into(topics, ids) == ["Parcels", "Family", "Family"]
