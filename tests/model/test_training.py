import numpy as np
import pytest

from tests.bench import synthetic
from tests.support import rows
from triage.message import Kind, Message
from triage.model import training
from triage.model.bayes import Counts, Weights, group_scores
from triage.model.calibration import calibrate
from triage.model.features import extract
from triage.model.questions import cold_start_value
from triage.model.scorer import DEFAULT_CUTOFFS, Scores
from triage.model.training import train


def sms(texts):
    return extract([Message(Kind.SMS, text) for text in texts], Kind.SMS)


def labelled(count, start=0):
    table = rows(count, start=start)
    return sms(text for _, _, text in table), np.array([label == "spam" for label, _, _ in table])


def overlapping(count, seed):
    """Messages that are hard to tell apart."""
    random = np.random.default_rng(seed)
    is_spam = random.random(count) < 0.3
    return sms(" ".join(synthetic.words(random, 15, bool(spam))) for spam in is_spam), is_spam


def test_a_weight_is_the_map_log_ratio_and_the_unseen_weighs_nothing():
    counts = Counts()
    counts.add(sms(["win", "hello"]), np.array([True, False]), np.array([1.0, 3.0]))
    buckets = np.array([sms([word]).buckets()[0] for word in ("win", "hello", "zebra")])
    exact = np.log([(1 / 0.25 + 0.5) / 0.5, 0.5 / (3 / 0.75 + 0.5), 1])
    assert counts.weigh(*counts.of_feature[buckets].T) == pytest.approx(exact)
    assert counts.weights().of(buckets).tolist() == Weights.given(buckets, exact).of(buckets).tolist()
    assert counts.weights().of(buckets)[2] == 0


def test_a_byte_keeps_a_weight_close_and_never_turns_its_sign():
    exact, buckets = np.arange(-1200, 1201) / 100, np.arange(2401)
    kept = Weights.given(buckets, exact).of(buckets)
    assert np.all(np.abs(kept - exact.clip(-7.875, 7.875)) <= 0.023 * np.sqrt(np.abs(exact)))
    assert np.array_equal(np.sign(kept), np.sign(exact))


def test_a_left_out_score_uses_the_others_feature_counts_and_everyones_class_totals():
    features, is_spam = labelled(30)
    everything, others, sample_weight = Counts(), Counts(), np.linspace(0.1, 1, 30)
    everything.add(features, is_spam, sample_weight)
    others.add(features, is_spam, sample_weight * (np.arange(30) != 7))
    one = features.take(np.array([7]))
    expected = group_scores(everything.weigh(*others.of_feature[one.buckets()].T), one)[0]
    assert everything.left_out_scores(features, is_spam, sample_weight)[7] == pytest.approx(expected, abs=1e-4)


def test_training_leaves_its_prior_unchanged():
    prior = Counts()
    train(*labelled(30), prior=prior)
    assert not prior.of_feature.any()


def test_calibration_recovers_the_true_odds():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 2))
    fitted = calibrate(scores, random.logistic(size=20_000) < scores @ [2, 0.5] - 1)
    assert [*fitted.slopes, fitted.baseline] == pytest.approx([2, 0.5, -1], abs=0.08)


def test_it_learns_from_one_label_of_each_class():
    features, is_spam = labelled(60, start=100)
    log_odds = train(*labelled(2)).filter.log_odds(features)
    assert log_odds[is_spam].min() > log_odds[~is_spam].max()


def test_the_order_of_the_examples_does_not_matter():
    (features, is_spam), (asked, _) = overlapping(200, 0), overlapping(50, 1)
    backwards = np.arange(200)[::-1]
    expected = train(features, is_spam).filter.log_odds(asked)
    assert train(features.take(backwards), is_spam[backwards]).filter.log_odds(asked) == pytest.approx(
        expected, abs=0.02
    )


def test_watching_only_the_hard_examples_costs_little(monkeypatch):
    known, (asked, is_spam) = overlapping(2000, 0), overlapping(2000, 1)
    errors = np.sum((train(*known).filter.log_odds(asked) > 0) != is_spam)
    monkeypatch.setattr(training, "_FEWEST_ACTIVE", 700)
    assert np.sum((train(*known).filter.log_odds(asked) > 0) != is_spam) <= 1.15 * errors < is_spam.sum()


@pytest.mark.parametrize(("spam", "ham"), [(1, 1), (3, 3), (200, 2), (200, 10)])
def test_few_good_examples_never_make_good_messages_spam(spam, ham):
    (features, is_spam), (others, is_other_spam) = overlapping(1000, 0), overlapping(1500, 1)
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
    sample = mailbox.take(np.random.default_rng(0).permutation(1000)[: training.unlabelled_wanted(is_spam)])
    log_odds = train(sms([*circle("sale", junk), *chat]), is_spam, sample).filter.log_odds(mailbox)
    assert not np.any(Scores(log_odds, np.ones(1000, bool)).verdicts(DEFAULT_CUTOFFS)[:900] > 0)
    assert log_odds[900:].min() > log_odds[:900].max()


def test_beside_a_junk_folder_the_first_question_looks_for_ham():
    candidates = sms([*circle("sale", 100, start=1), *circle("work", 100)])
    assert cold_start_value(sms(circle("sale", 200)), np.ones(200, bool), candidates, None).argmax() >= 100
