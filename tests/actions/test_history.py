import time

import pytest

from triage.actions import labelling
from triage.actions.history import History
from triage.engine.core import Engine
from triage.message import Label
from triage.store import labels


def labels_of(engine, *ids):
    return [engine.snapshot().status_of(number).label for number in ids]


@pytest.mark.parametrize("newer", [Label.SPAM, Label.HAM])
def test_undo_and_redo_leave_another_writers_newer_label(taught, newer):
    history = History(taught)
    history.record(labelling.label(taught, [100, 101], Label.SPAM))
    with Engine() as other:
        labelling.label(other, [100], newer)
        history.undo()
        assert labels_of(taught, 100, 101) == [newer, None]
        labelling.label(other, [101], Label.HAM)
    history.redo()
    assert labels_of(taught, 100, 101) == [newer, Label.HAM]


def test_undo_leaves_another_writers_newer_rules(taught):
    history = History(taught)
    history.record(labelling.set_rules(taught, ["a@example.com", "@example.org"], Label.SPAM))
    labelling.set_rules(taught, ["a@example.com", "b@example.com"], Label.HAM)
    history.undo()
    assert labelling.rules(taught) == {"a@example.com": Label.HAM, "b@example.com": Label.HAM}


def test_the_users_newest_word_wins_wherever_it_was_given(taught):
    labelling.label(taught, [100], Label.HAM)
    for seconds, expected in ((-60, Label.HAM), (60, Label.SPAM)):
        with taught.database.writing() as connection:
            labels.give(connection, [100], Label.SPAM, time.time() + seconds, labels.Origin.MAIL_PROGRAM)
        assert labels_of(taught, 100) == [expected]
