import numpy as np
import pytest

from tests.model.made_up import overlapping, overlapping_texts
from tests.support import store, write_table
from triage.actions import labelling
from triage.actions.reports import forecasting
from triage.actions.review import questions
from triage.message import Kind, Label
from triage.model.forecast import Forecast
from triage.model.scorer import PRESETS, Cutoffs


def test_no_message_is_scored_by_its_own_label(engine, tmp_path):
    """Labels given at random can only be remembered, so an honest score is no better than chance."""
    table = [
        (["ham", "spam"][number % 2], "", f"{hash((number, 1)):x} w{hash((number, 2)):x}") for number in range(150)
    ]
    store(engine, write_table(tmp_path / "a.csv", table * 2))
    found = forecasting.estimates(engine, Kind.SMS)
    assert 0.35 < found.curve[-1][1].estimate < 0.65
    assert sum(map(len, found.cells(PRESETS["Strict"]).values())) == 300


def test_the_estimate_holds_for_new_messages_though_the_labels_are_the_hardest(engine, tmp_path):
    texts, is_spam = overlapping_texts(800, 0, 30)
    store(engine, write_table(tmp_path / "a.csv", [("", "", text) for text in texts]))
    for _ in range(10):
        for number in questions.next_questions(engine.train(), 10).tolist():
            labelling.label(engine, [number], Label.SPAM if is_spam[number - 1] else Label.HAM)
    found, cutoffs = forecasting.estimates(engine, Kind.SMS), PRESETS["Strict"]
    new, is_spam = overlapping(800, 1, 30)
    is_accused = engine.scorer_for(Kind.SMS).scorer.scores(new, np.zeros(800, np.int8)).verdicts(cutoffs) > 0
    lost, caught, _ = found.mailbox.outcome(cutoffs)
    cells = found.cells(cutoffs)
    assert len(cells[Label.SPAM, 1]) / found.is_spam.sum() < caught.estimate
    assert caught.estimate == pytest.approx(is_accused[is_spam].mean(), abs=0.06)
    assert lost.low <= is_accused[~is_spam].mean() <= lost.high
    assert found.curve[0][1].estimate > found.curve[-1][1].estimate


def test_honest_probabilities_foretell_the_outcome():
    random = np.random.default_rng(0)
    log_odds = 4 * random.normal(size=50_000)
    is_spam = random.logistic(size=50_000) < log_odds
    lost, caught, _ = Forecast.of_unlabelled(log_odds).outcome(Cutoffs(0.1, 0.5))
    assert lost.estimate == pytest.approx(np.mean(log_odds[~is_spam] > 0), rel=0.05)
    assert caught.low < np.mean(log_odds[is_spam] > 0) < caught.high
