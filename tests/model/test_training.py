import numpy as np
import pytest

from tests.bench import synthetic
from tests.model.made_up import overlapping
from tests.support import rows
from triage.message import Kind, Message
from triage.model import training
from triage.model.bayes import SMOOTHING, Counts, Weights
from triage.model.evidence import GROUPS
from triage.model.features import extract
from triage.model.questions import cold_start_value
from triage.model.scorer import DEFAULT_CUTOFFS, Scores
from triage.model.self_training import unlabelled_wanted
from triage.model.slopes import fit_slopes
from triage.model.training import train


def sms(texts):
    return extract([Message(Kind.SMS, text) for text in texts], Kind.SMS)


def labelled(count, start=0):
    table = rows(count, start=start)
    return sms(text for _, _, text in table), np.array([label == "spam" for label, _, _ in table])


def counted(features, is_spam, sample_weight):
    counts = Counts([features])
    counts.add(counts.encode(features), is_spam, sample_weight)
    return counts


def test_a_weight_is_the_map_log_ratio_and_the_unseen_weighs_nothing():
    counts = counted(sms(["win", "yes"]), np.array([True, False]), np.array([1.0, 3.0]))
    buckets = np.array([sms([word]).buckets()[0] for word in ("win", "yes", "zebra")])
    exact = np.log([(1 / 0.25 + SMOOTHING) / SMOOTHING, SMOOTHING / (3 / 0.75 + SMOOTHING), 1])
    assert counts.weights().of(buckets).tolist() == Weights.given(buckets, exact).of(buckets).tolist()
    assert counts.weights().of(buckets)[2] == 0


def test_a_byte_keeps_a_weight_close_and_never_turns_its_sign():
    exact, buckets = np.arange(-1200, 1201) / 100, np.arange(2401)
    kept = Weights.given(buckets, exact).of(buckets)
    assert np.all(np.abs(kept - exact.clip(-7.875, 7.875)) <= 0.023 * np.sqrt(np.abs(exact)))
    assert np.array_equal(np.sign(kept), np.sign(exact))


def test_a_left_out_score_is_that_of_counts_in_which_an_empty_message_takes_its_place():
    """So its features are left out, and its share of the class totals is not."""
    (features, is_spam), sample_weight, is_left_out = labelled(30), np.linspace(0.1, 1, 30), np.arange(30) == 7
    everything, others = (
        counted(features, is_spam, sample_weight),
        counted(features, is_spam, sample_weight * ~is_left_out),
    )
    others.add([], is_spam, sample_weight * is_left_out)
    left_out = everything.left_out_scores(everything.encode(features), is_spam, sample_weight)
    assert left_out[7] == pytest.approx(others.group_scores(others.encode(features))[7], abs=1e-4)


def logistic_sample(count, spread=2):
    random = np.random.default_rng(0)
    scores, slopes = np.zeros((count, len(GROUPS[Kind.SMS]))), np.zeros(len(GROUPS[Kind.SMS]))
    scores[:, :3], slopes[:3] = spread * random.normal(size=(count, 3)), (2, 0.5, -0.2)
    return scores, random.logistic(size=count) < scores @ slopes - 1


def test_the_regression_recovers_the_true_slopes_and_keeps_them_positive():
    scores, is_spam = logistic_sample(20_000)
    linear, _ = fit_slopes(Kind.SMS, scores, is_spam, np.zeros(20_000, bool), np.ones(20_000))
    assert [*linear.slopes[:3], linear.baseline] == pytest.approx([2, 0.5, 0, -1], abs=0.1)


@pytest.mark.parametrize("is_imported", [True, False])
def test_misfiled_labels_are_set_aside_unless_the_user_gave_them(is_imported):
    scores, truth = logistic_sample(4000, spread=6)
    is_misfiled = truth & (np.arange(4000) % 7 == 0)
    _, reliability = fit_slopes(Kind.SMS, scores, truth & ~is_misfiled, np.full(4000, is_imported), np.ones(4000))
    if is_imported:
        assert np.median(reliability[is_misfiled]) < 0.3 and np.median(reliability[~is_misfiled]) > 0.95
    else:
        assert reliability.min() == 1


def test_it_learns_from_one_label_of_each_class():
    features, is_spam = labelled(60, start=100)
    log_odds = train(*labelled(2)).filter.log_odds(features)
    assert log_odds[is_spam].min() > log_odds[~is_spam].max()


def test_the_order_of_the_examples_does_not_matter():
    (features, is_spam), (asked, _) = overlapping(200, 0, 8), overlapping(50, 1, 8)
    backwards = np.arange(200)[::-1]
    expected = train(features, is_spam).filter.log_odds(asked)
    assert train(features.take(backwards), is_spam[backwards]).filter.log_odds(asked) == pytest.approx(
        expected, abs=0.02
    )


def test_reweighting_only_the_hard_examples_costs_little(monkeypatch):
    known, (asked, is_spam) = overlapping(2000, 0, 8), overlapping(2000, 1, 8)
    errors = np.sum((train(*known).filter.log_odds(asked) > 0) != is_spam)
    monkeypatch.setattr(training, "MOST_REWEIGHTED_WHOLE", 1000)
    monkeypatch.setattr(training, "_FEWEST_HARD", 700)
    monkeypatch.setattr(training, "_EASY_SAMPLE", 600)
    assert np.sum((train(*known).filter.log_odds(asked) > 0) != is_spam) <= 1.15 * errors < is_spam.sum()


@pytest.mark.parametrize(("spam", "ham"), [(1, 1), (3, 3), (200, 2), (200, 10)])
def test_few_good_examples_never_make_good_messages_spam(spam, ham):
    (features, is_spam), (others, is_other_spam) = overlapping(1000, 0, 8), overlapping(1500, 1, 8)
    known = np.concatenate([np.flatnonzero(is_spam)[:spam], np.flatnonzero(~is_spam)[:ham]])
    log_odds = train(features.take(known), is_spam[known], others).filter.log_odds(others)
    verdicts = Scores(log_odds, np.ones(1500, bool)).verdicts(DEFAULT_CUTOFFS)
    assert np.mean(verdicts[~is_other_spam] > 0) <= 0.0025


def circle(name, count, start=0):
    """Messages of one circle: the everyday words of all, and a few of its own."""
    random = np.random.default_rng([start, *name.encode()])
    everyday = ([synthetic.word(rank) for rank in random.integers(100, 160, 12)] for _ in range(count))
    return [
        " ".join([*words, *(name + synthetic.word(rank) for rank in random.integers(30, size=3))]) for words in everyday
    ]


@pytest.mark.parametrize("junk", [300, 1500])
@pytest.mark.parametrize("answers", [2, 8])
def test_a_junk_folder_and_ham_of_one_kind_do_not_accuse_ham_of_another(junk, answers):
    chat = [f"ok {synthetic.word(number)} bye" for number in range(answers)]
    is_spam = np.arange(junk + answers) < junk
    mailbox = sms([*circle("work", 900), *circle("sale", 100, start=1)])
    sample = mailbox.take(np.random.default_rng(0).permutation(1000)[: unlabelled_wanted(is_spam)])
    log_odds = train(sms([*circle("sale", junk), *chat]), is_spam, sample).filter.log_odds(mailbox)
    assert not np.any(Scores(log_odds, np.ones(1000, bool)).verdicts(DEFAULT_CUTOFFS)[:900] > 0)
    assert log_odds[900:].min() > log_odds[:900].max()


def test_beside_a_junk_folder_the_first_question_looks_for_ham():
    candidates = sms([*circle("sale", 100, start=1), *circle("work", 100)])
    assert cold_start_value(sms(circle("sale", 200)), np.ones(200, bool), candidates, None).argmax() >= 100
