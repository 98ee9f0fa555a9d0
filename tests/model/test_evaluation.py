import numpy as np
import pytest
from scipy.stats import beta
from sklearn import metrics

from tests.support import WORDS, rows
from triage.message import Kind, Message
from triage.model.evaluation import FOLDS, can_split, folds, report
from triage.model.vocabulary import spam_rate, telling_words


def test_the_report_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    is_spam = random.random(500) < 0.2
    log_odds = np.round(random.normal(2 * is_spam - 1.0), 1)  # rounded, so that there are ties
    found, called = report(log_odds, is_spam), log_odds > 0
    assert found[:4] == tuple(metrics.confusion_matrix(is_spam, called).ravel()[::-1])
    scores = metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score
    expected = [score(is_spam, called) for score in (*scores, metrics.matthews_corrcoef)]
    assert found[4:] == pytest.approx([*expected, metrics.roc_auc_score(is_spam, log_odds), np.mean(~is_spam)])


def test_folds_are_stratified_and_keep_copies_together():
    keys = np.random.default_rng(0).integers(700, size=1000)
    is_spam = keys % 7 == 0
    is_spam[0] ^= True  # a copy with the other label still stays with its twins
    dealt = folds(keys, is_spam)
    assert all(len(set(dealt[keys == key])) == 1 for key in keys)
    assert np.bincount(dealt) == pytest.approx([1000 / FOLDS] * FOLDS, abs=10)
    assert np.bincount(dealt[is_spam]) == pytest.approx([is_spam.sum() / FOLDS] * FOLDS, abs=5)


def test_copies_of_one_spam_are_too_few_to_split():
    assert not can_split(np.array([*range(20), *[99] * 20]), np.arange(40) >= 20)


@pytest.mark.parametrize(("spam", "ham"), [(0, 0), (3, 1), (0, 40), (900, 100)])
def test_a_words_spam_rate_is_its_beta_posterior(spam, ham):
    posterior = beta(spam + 1, ham + 1)
    assert spam_rate(spam, ham) == pytest.approx([posterior.mean(), *posterior.interval(0.9)], abs=1e-3)


def test_telling_words_are_counted_once_a_message():
    labels, _, texts = zip(*rows(90), strict=True)
    found = telling_words([Message(Kind.SMS, text) for text in texts], np.array(labels) == "spam", 3)
    assert [word.text in WORDS["spam"].lower() for word in found] == [True] * 3 + [False] * 3
    assert found[-1].ham == sum(found[-1].text in text.split() for text in texts)
