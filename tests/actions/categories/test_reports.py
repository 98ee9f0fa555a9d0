import csv

import numpy as np
import pytest

from tests.support import mail, store, store_texts, write_mbox
from tests.topics import TOPICS, about, store_filed, topic_rows
from triage.actions import explaining, labelling
from triage.actions.categories import editing, exporting, insights, questions
from triage.errors import TriageError
from triage.message import Kind, Label


def explained(engine, message_id):
    return explaining.explain_stored(engine, engine.retrain(), message_id).category


def test_the_words_add_up_to_the_log_odds_against_the_runner_up(topics, tmp_path):
    mails = [
        mail(topic, about(topic, seed, 400), f"{topic}{seed}@example.com") for seed in range(3) for topic in TOPICS
    ]
    store(topics, write_mbox(tmp_path / "a.mbox", mails))
    editing.file(topics, [55, 59], 1)
    editing.file(topics, [56, 60], 2)
    for message_id in (1, 26, 63, 66):
        about_it = explained(topics, message_id)
        why, reasons, (first, second, *_) = about_it.explanation, about_it.reasons, about_it.likeliest
        assert why.baseline + sum(part.weight for part in why.words + why.signals) == pytest.approx(why.log_odds)
        assert reasons.baseline + reasons.other + sum(one.weight for one in reasons.named) == pytest.approx(
            why.log_odds
        )
        assert why.log_odds == pytest.approx(np.log(first[1] / second[1]))
        assert first[1] == pytest.approx(topics.snapshot().categories.status_of(message_id).probability)


def test_a_filed_message_is_explained_for_its_own_category(topics, tmp_path):
    (mixed,) = store_texts(topics, tmp_path, "parcel courier tracking depot grandma picnic")
    editing.file(topics, [mixed], 3)
    about_it = explained(topics, mixed)
    weights = dict(about_it.explanation.by_word())
    assert about_it.reasons.sides == ("Family", "Parcels")
    assert weights["grandma"] > 0 > weights["courier"]


def test_questions_are_about_the_doubtful_and_never_the_settled(topics, tmp_path):
    doubtful = store_texts(topics, tmp_path, about("Chess", 1), f"{about('Codes', 7, 5)} {about('Family', 7, 5)}")
    assert set(questions.next_questions(topics.retrain(), 2)) == set(doubtful)
    labelling.label(topics, [25], Label.SPAM)
    editing.file(topics, [26], None)
    asked = questions.next_questions(topics.retrain(), 1000, [27]).tolist()
    assert 25 not in asked
    assert sorted(asked) == list(range(28, 57))


def test_each_category_has_its_own_telling_words(topics):
    found = insights.words_by_category(topics, topics.retrain().categories, Kind.SMS)
    assert len(found) == 3
    for category, words in found.items():
        assert len(words) >= 4
        assert set(words) <= set(TOPICS[category.name].split())


def test_the_matrix_needs_enough_examples(engine, tmp_path):
    store_filed(engine, tmp_path / "a.csv", topic_rows(2))
    assert insights.confusion(engine.retrain().categories, Kind.SMS) is None
    store_filed(engine, tmp_path / "b.csv", topic_rows(6))
    assert insights.confusion(engine.retrain().categories, Kind.SMS).counts.tolist() == (6 * np.eye(3)).tolist()


def test_each_category_is_exported_under_a_safe_name_and_replaces_nothing(topics, tmp_path):
    store(topics, write_mbox(tmp_path / "a.mbox", [mail("Hello", "Hi")]))
    editing.file_in_new(topics, [55], "con")
    editing.rename(topics, 1, "../Work/2024")
    editing.rename(topics, 2, "..:Work:2024")
    (folder := tmp_path / "out").mkdir()
    (folder / "Family.csv").write_text("mine")
    snapshot = topics.retrain()
    said = exporting.export_each(topics, snapshot, np.array([1, 2, 3, 6, 55]), folder)
    assert said == "Wrote 5 messages to 4 files in out."
    written = {"-Work-2024.csv", "-Work-2024 (2).csv", "Family (2).csv", "_con.mbox"}
    assert {path.name for path in folder.iterdir()} == {*written, "Family.csv"}
    assert (folder / "Family.csv").read_text() == "mine"
    with (folder / "Family (2).csv").open(encoding="utf-8-sig") as table:
        assert [row["text"] for row in csv.DictReader(table)] == [about("Family", 0), about("Family", 1)]
    with pytest.raises(TriageError, match="cannot be made"):
        exporting.export_each(topics, snapshot, snapshot.table.ids, folder / "Family.csv")
