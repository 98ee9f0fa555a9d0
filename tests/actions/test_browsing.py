import pytest

from tests.support import store, write_table
from triage.actions import exporting, housekeeping, labelling
from triage.actions.browsing import Browser, Order, Query, View
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import Label


def test_views_go_by_label_then_verdict_and_orders_hold(engine, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "label,sender,date,text\nham,cy,2024-03-01,beta\nspam,Al,2024-05-01,gamma\n,bo,2024-04-01,Alpha\n"
    )
    store(engine, path)

    def select(**query):
        return Browser(engine).select(engine.retrain(), Query(**query)).tolist()

    assert [select(view=view) for view in (View.HAM, View.SPAM, View.UNSURE)] == [[1], [2], [3]]
    assert select(order=Order.DATE, descending=True) == select(order=Order.SENDER) == [2, 3, 1]
    assert (select(order=Order.SUBJECT), select(order=Order.SCORE)) == ([3, 1, 2], [1, 3, 2])


def test_the_block_list_holds_only_senders_of_nothing_but_spam(engine, tmp_path):
    table = [("spam", "111", "win"), ("spam", "222", "cash"), ("ham", "222", "hi"), ("spam", "333", "free")]
    store(engine, write_table(tmp_path / "a.csv", table))
    labelling.set_rule(engine, "333", Label.HAM)
    exporting.export(engine, snapshot := engine.retrain(), snapshot.table.ids, out := tmp_path / "block.txt")
    assert out.read_text() == "111\n"


def test_nothing_overwrites_a_source_or_the_database(taught, tmp_path):
    source, snapshot = tmp_path / "taught.csv", taught.retrain()
    before = source.read_bytes()
    with pytest.raises(TriageError, match="left as it is"):
        exporting.export(taught, snapshot, snapshot.table.ids[:1], source)
    with pytest.raises(TriageError, match="left as it is"):
        housekeeping.back_up(taught, taught.path)
    assert source.read_bytes() == before


def test_a_backup_opens_with_the_same_scores(taught, tmp_path):
    labelling.label(taught, [100], Label.HAM)
    housekeeping.back_up(taught, tmp_path / "copy.db")
    with Engine(tmp_path / "copy.db") as copy:
        assert copy.retrain().scores.log_odds.tolist() == taught.retrain().scores.log_odds.tolist()
