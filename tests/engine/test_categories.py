import numpy as np
import pytest

from tests.support import sentence, store_texts
from tests.topics import KNOWN, about, sorted_into, store_filed, teach_topics, topic_rows
from triage.actions import housekeeping, labelling
from triage.actions.categories import editing
from triage.engine.categories.snapshot import Basis
from triage.message import Label


@pytest.fixture
def topics(engine, tmp_path):
    return teach_topics(engine, tmp_path)


def test_new_messages_are_sorted_and_strange_ones_are_not(topics, tmp_path):
    strange = store_texts(topics, tmp_path, about("Chess", 1))
    assert sorted_into(topics, [25, 26, 27, *strange]) == [*KNOWN, None]
    snapshot = topics.snapshot().categories
    assert [snapshot.status_of(one).basis for one in (1, 25, *strange)] == [Basis.IMPORT, Basis.GUESS, Basis.UNFAMILIAR]
    assert sum(snapshot.counts.values()) == 55
    assert snapshot.counts[0] == np.sum(snapshot.members_named("Unsorted")) >= 1


def test_neither_model_retrains_the_other(taught):
    before = taught.train()
    assert before.categories is None
    editing.file_in_new(taught, [1, 4], "One")
    editing.file_in_new(taught, [2, 3], "Two")
    assert taught.snapshot().is_fresh and not taught.snapshot().categories.is_fresh
    filed = taught.train()
    assert filed.categories and filed.scores is before.scores

    labelling.label(taught, [100], Label.SPAM)
    editing.rename(taught, 1, "First")
    assert taught.snapshot().categories.is_fresh
    assert taught.train().categories is filed.categories


def test_there_is_no_guess_until_two_categories_have_examples(taught):
    editing.add(taught, ["Empty"])
    editing.file_in_new(taught, [1, 2], "One")
    status = taught.retrain().categories.status_of(3)
    assert (status.likely, status.probability, status.basis) == (None, None, Basis.UNTRAINED)


def test_older_guesses_follow_their_messages_and_forget_a_removed_category(topics, tmp_path):
    topics.train()
    editing.remove(topics, 3)
    housekeeping.remove_source(topics, housekeeping.sources(topics)[0].id)
    store_filed(topics, tmp_path / "later.csv", topic_rows(1, 900, tagged=False))
    snapshot = topics.snapshot().categories
    assert not snapshot.is_fresh
    assert snapshot.sorted_into[[0, 1, 2, -1]].tolist() == [1, 2, 0, 0]


def test_spam_is_guessed_only_into_a_category_that_is_kept_for_spam(topics, tmp_path):
    labelling.label(topics, [25], Label.SPAM)
    assert sorted_into(topics, [25]) == [None]
    assert topics.snapshot().categories.status_of(25).basis is Basis.SPAM

    scams = store_texts(topics, tmp_path, *(sentence("spam", seed) for seed in range(8)))
    labelling.label(topics, scams, Label.SPAM)
    editing.file_in_new(topics, scams[:7], "Scams")
    assert sorted_into(topics, scams[7:]) == ["Scams"]
