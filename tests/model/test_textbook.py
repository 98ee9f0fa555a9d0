import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from tests.support import rows
from triage.message import Kind, Message
from triage.model.textbook import Model
from triage.model.textbook.family import (
    LAPLACE,
    MAXIMUM_LIKELIHOOD,
    Bernoulli,
    Gaussian,
    Multinomial,
    Variance,
    WordCounts,
    map_estimate,
)
from triage.model.textbook.pipeline import Classic, signals

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.choice(["a", "b", "c"], 300, p=[0.5, 0.3, 0.2])
COUNTS = RANDOM.poisson(0.6 + 0.5 * (LABELS == "b")[:, None] * RANDOM.random(12))
MEASURES = RANDOM.normal((LABELS == "c")[:, None] * [1, 2, 3], (1 + (LABELS == "b"))[:, None] * [1, 5, 0.2])


def sparse(table):
    table = np.asarray(table)
    return WordCounts(*np.nonzero(table), table[np.nonzero(table)], table.shape)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("pseudo_count", [MAXIMUM_LIKELIHOOD, LAPLACE, map_estimate(1.3)])
def test_the_discrete_models_agree_with_scikit_learn(pseudo_count):
    pairs = (Multinomial(pseudo_count), MultinomialNB), (Bernoulli(pseudo_count, pseudo_count), BernoulliNB)
    for ours, theirs in pairs:
        oracle = theirs(alpha=pseudo_count, force_alpha=True).fit(COUNTS, LABELS)
        ours.fit(sparse(COUNTS), LABELS)
        assert np.abs(ours.log_posterior(sparse(COUNTS)) - oracle.predict_log_proba(COUNTS)).max() < 1e-9
        assert ours.predict(sparse(COUNTS)).tolist() == oracle.predict(COUNTS).tolist()


def test_gaussian_agrees_with_scikit_learn():
    expected = GaussianNB().fit(MEASURES, LABELS).predict_log_proba(MEASURES)
    assert np.abs(Gaussian().fit(MEASURES, LABELS).log_posterior(MEASURES) - expected).max() < 1e-9


def test_a_variance_tied_across_classes_agrees_with_scikit_learn():
    alike = MEASURES[:, :1]  # with one feature, tying across classes is plain discriminant analysis
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(alike, LABELS).predict_log_proba(alike)
    assert (
        np.abs(Gaussian(Variance.TIED_ACROSS_CLASSES, 0).fit(alike, LABELS).log_posterior(alike) - expected).max()
        < 1e-9
    )


@pytest.mark.parametrize(
    ("variance", "expected"),
    [
        (Variance.PER_CLASS_AND_FEATURE, [[1, 9], [4, 16]]),
        (Variance.TIED_ACROSS_CLASSES, [[3, 41 / 3], [3, 41 / 3]]),
        (Variance.TIED_ACROSS_FEATURES, [[5, 5], [10, 10]]),
        (Variance.TIED_ACROSS_BOTH, [[25 / 3, 25 / 3], [25 / 3, 25 / 3]]),
    ],
)
def test_variances_are_tied_as_asked(variance, expected):
    data = np.array([[-1, -3], [1, 3], [8, 6], [12, 14], [8, 6], [12, 14]], float)
    assert Gaussian(variance, 0).fit(data, np.array([0, 0, 1, 1, 1, 1])).variances == pytest.approx(np.array(expected))


def test_a_rare_disease_after_one_test_and_after_two():
    """1 in 1,000 is ill. The first test finds all of them and 1% of the well; the second, 90% and 5%."""
    is_ill = np.arange(100_000) < 100
    first = is_ill | (np.arange(100_000) % 100 == 0)
    second = np.where(is_ill, np.arange(100_000) % 10 > 0, np.arange(100_000) % 20 == 1)

    def chance(*tests):
        model = Bernoulli(MAXIMUM_LIKELIHOOD, MAXIMUM_LIKELIHOOD).fit(sparse(np.column_stack(tests)), is_ill)
        return np.exp(model.log_posterior(sparse([[1] * len(tests), [0] * len(tests)])))[:, 1]

    assert chance(first) == pytest.approx([0.001 / (0.001 + 0.999 * 0.01), 0])
    assert [round(100 * chance(*tests)[0]) for tests in ([first], [first, second])] == [9, 64]


def test_an_uneven_beta_prior_gives_its_posterior_mode():
    model = Bernoulli(map_estimate(3), map_estimate(6)).fit(sparse([[1], [1], [0]]), np.zeros(3))
    assert np.exp(model.log_present[0, 0]) == pytest.approx((2 + 3 - 1) / (3 + 3 + 6 - 2))


def test_what_no_class_has_seen_leaves_the_prior():
    model = Multinomial(MAXIMUM_LIKELIHOOD).fit(sparse([[1, 0, 0], [1, 0, 0], [0, 1, 0]]), np.array([0, 0, 1]))
    assert np.exp(model.log_posterior(sparse([[0, 0, 1]]))[0]) == pytest.approx([2 / 3, 1 / 3])


def test_the_classic_pipeline_is_scikit_learns():
    labels, _, texts = zip(*rows(100), strict=True)
    messages, is_spam = [Message(Kind.SMS, text) for text in texts], np.array(labels) == "spam"
    words = CountVectorizer(token_pattern=r"\w+", stop_words=["the", "a"]).fit(texts[:80])
    joint = (
        MultinomialNB()
        .fit(words.transform(texts[:80]), is_spam[:80])
        .predict_joint_log_proba(words.transform(texts[80:]))
    )
    ours = Classic(messages[:80], is_spam[:80], messages[80:], {"the", "a"}).log_odds(Model.MULTINOMIAL)
    assert np.abs(ours - (joint[:, 1] - joint[:, 0])).max() < 1e-9


def test_the_continuous_signals():
    expected = [np.log(21), 3 / 20, 2 / 20, np.log(2), 12]
    assert signals([Message(Kind.SMS, "WIN 50 http://a.b/cd")])[0] == pytest.approx(expected)
