import numpy as np
import pytest

from tests.support import rows, store, write_table
from triage.actions import housekeeping, labelling
from triage.engine import scorer_cache, serializing, training
from triage.engine.core import Engine
from triage.message import Kind, Label, Message
from triage.model.features import extract

PROBES = extract([Message(Kind.SMS, text) for _, _, text in rows(30, start=85)], Kind.SMS)


def scores():
    with Engine() as engine:
        scorer = engine.scorer_for(Kind.SMS).scorer
        return [column.tolist() for column in scorer.scores(PROBES, np.zeros(len(PROBES), np.int8))]


def run_sql(engine, statement):
    with engine.database.writing() as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


CHANGES = {
    "nothing": lambda engine, tmp_path, patch: None,
    "a label": lambda engine, tmp_path, patch: labelling.label(engine, [101], Label.SPAM),
    "an import": lambda engine, tmp_path, patch: store(engine, write_table(tmp_path / "b.csv", rows(9, start=300))),
    "a file's labels": lambda engine, tmp_path, patch: store(engine, tmp_path / "taught.csv", True, Label.HAM),
    "the starter": lambda engine, tmp_path, patch: patch.setenv("TRIAGE_STARTER", "off"),
    "damage": lambda engine, tmp_path, patch: run_sql(engine, "UPDATE caches SET data = substr(data, 1, 5000)"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_cache_never_changes_a_score(taught, tmp_path, monkeypatch, change):
    monkeypatch.delenv("TRIAGE_STARTER")
    labelling.label(taught, [100], Label.HAM)
    scores()
    CHANGES[change](taught, tmp_path, monkeypatch)
    with_cache = scores()
    run_sql(taught, "DELETE FROM caches")
    assert with_cache == scores()


def test_the_cache_saves_the_training_until_the_code_changes(taught, monkeypatch):
    expected = scores()
    monkeypatch.setattr(training, "fit", None)
    assert scores() == expected
    monkeypatch.setattr(scorer_cache, "_code_stamp", lambda: "other code")
    assert scorer_cache.load(taught.database, Kind.SMS) is None


def test_a_removed_source_leaves_no_cached_filter(taught):
    scores()
    housekeeping.remove_source(taught, 1)
    assert run_sql(taught, "SELECT * FROM caches") == []


def test_stored_bytes_can_make_only_the_models_classes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(serializing, "_OUR_MODULES", ("triage.",))
        data = serializing.dumps(scorer_cache.TrainedScorer(None, None))
    with pytest.raises(ValueError, match="no class of the model"):
        serializing.loads(data)
