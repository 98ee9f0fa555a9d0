import queue
import weakref

import pytest

from triage.actions import labelling
from triage.engine import refresher
from triage.engine.core import Change, Engine
from triage.engine.refresher import Refresher
from triage.message import Label, Verdict
from triage.model.scorer import Cutoffs


@pytest.fixture
def published(taught, monkeypatch):
    monkeypatch.setattr(refresher, "POLL_SECONDS", 0.02)
    events = queue.Queue()
    loop = Refresher(taught, events.put, events.put)
    loop.refresh()
    yield lambda: events.get(timeout=30)
    loop.stop()
    loop.wait(30)


def test_another_writers_label_is_published_and_then_its_scores(published):
    while not published().is_fresh:
        pass
    with Engine() as other:
        labelling.label(other, [100], Label.HAM)
    first, second = published(), published()
    assert (first.status_of(100).label, first.is_fresh, second.is_fresh) == (Label.HAM, False, True)


def test_only_what_the_filter_learns_from_retrains_it(taught):
    before = taught.retrain()
    assert labelling.set_cutoffs(taught, Cutoffs(1e-30, 0.99)) == taught.changes_since(before) == Change.SETTINGS
    assert taught.snapshot().is_fresh and taught.train().models is before.trained.models
    assert (before.status_of(101).verdict, taught.retrain().status_of(101).verdict) == (Verdict.HAM, Verdict.UNSURE)
    assert labelling.label(taught, [101], Label.SPAM).changed == Change.LABELS
    assert not taught.snapshot().is_fresh and taught.train().models is not before.trained.models


def test_released_memory_is_let_go_and_changes_no_score(taught):
    expected, held = taught.retrain().scores.log_odds.tolist(), weakref.ref(taught.train().feature_cache)
    taught.release_memory()
    assert held() is None and taught.retrain().scores.log_odds.tolist() == expected
