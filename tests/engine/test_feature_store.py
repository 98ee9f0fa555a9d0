import pytest

from tests.support import rows, store, write_table
from triage.actions import browsing, housekeeping
from triage.engine import feature_store
from triage.engine.core import Engine
from triage.store.failures import StoreError


def test_many_small_imports_leave_few_blocks_and_the_same_scores(engine, tmp_path):
    table = rows(20) + rows(10, labelled=False, start=20)
    for number, row in enumerate(table):
        store(engine, write_table(tmp_path / f"{number}.csv", [row]))
    with Engine(tmp_path / "at once.db") as other:
        store(other, write_table(tmp_path / "all.csv", table))
        assert engine.retrain().scores.log_odds.tolist() == other.retrain().scores.log_odds.tolist()
    assert len(engine.snapshot().table.block_ids) <= 4


@pytest.mark.parametrize("lost", ["places", "contents"])
def test_a_message_that_has_lost_its_rows_and_features_is_still_listed(taught, tmp_path, lost):
    store(taught, write_table(tmp_path / "other.csv", rows(1, start=900)))
    with taught.database.writing() as connection:
        connection.exec_driver_sql(f"DELETE FROM {lost} WHERE message_id = 100")
        connection.exec_driver_sql("DELETE FROM feature_blocks")
    assert len(taught.retrain().scores.log_odds) == 121
    assert housekeeping.remove_source(taught, 2) == 1
    assert [stored.id for stored in browsing.load(taught, [100])] == [100]


def test_features_that_cannot_be_rebuilt_are_an_error_and_no_endless_loop(taught, monkeypatch):
    with taught.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM feature_blocks")
    monkeypatch.setattr(feature_store, "save", lambda *arguments: None)
    with pytest.raises(StoreError, match="damaged"):
        taught.retrain()
