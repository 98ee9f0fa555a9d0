import numpy as np
import pytest

from tests.topics import KNOWN, about
from triage.message import Kind, Message
from triage.model.categories import counts
from triage.model.categories.calibration import calibrate, softmax
from triage.model.categories.classifier import LIKELY, NO_CATEGORY
from triage.model.categories.training import can_train, examples_among, fair_share, train
from triage.model.categories.weights import Weights, damping
from triage.model.evidence import BUCKETS, GROUPS
from triage.model.features import extract


def features(topics, seeds):
    return extract([Message(Kind.SMS, about(topic, seed)) for seed in seeds for topic in topics], Kind.SMS)


def trained(each=5, unfiled=None):
    return train(features(KNOWN, range(each)), np.tile([7, 300, 9], each), unfiled)


def test_five_examples_each_are_enough():
    guesses = trained().classifier.guess(features(KNOWN, range(100, 130)))
    assert guesses.categories.tolist() == [7, 300, 9] * 30
    assert np.mean(guesses.from_probability(LIKELY) > 0) > 0.9


def test_a_message_unlike_every_category_has_a_guess_that_is_not_shown():
    model = trained(unfiled=features([*KNOWN, "Chess"], range(200, 230))).classifier
    guesses = model.guess(features(["Chess"], range(30)))
    assert guesses.categories.all()
    assert not guesses.from_probability(0).any()


def test_less_likeness_is_asked_of_a_message_when_most_of_the_mailbox_is_filed():
    examples, categories = features(KNOWN, range(8)), np.tile([1, 2, 3], 8)
    drifted = extract([Message(Kind.SMS, f"{about('Chess', seed, 7)} parcel courier") for seed in range(20)], Kind.SMS)
    few, most = (train(examples, categories, None, share).classifier.guess(drifted) for share in (0.01, 0.8))
    assert few.is_familiar.mean() < 0.2 < 0.8 < most.is_familiar.mean()


def test_a_lone_unfiled_message_does_not_count_against_itself():
    asked = features(["Codes"], [100])
    assert trained(unfiled=asked).classifier.logits(asked) == pytest.approx(trained().classifier.logits(asked), rel=0.1)


def test_one_example_each_sorts_its_like():
    guesses = trained(each=1).classifier.guess(features(KNOWN, range(100, 120)))
    shown = guesses.from_probability(LIKELY)
    assert np.mean(shown > 0) > 0.5
    assert np.array_equal(shown[shown > 0], np.tile([7, 300, 9], 20)[shown > 0])


def test_categories_given_at_random_are_never_sure():
    categories = np.random.default_rng(0).integers(1, 4, 150)
    model = train(features(["Family"], range(150)), categories).classifier
    assert model.guess(features(["Family"], range(200, 300))).probabilities.max() < LIKELY


def test_messages_said_to_have_no_category_keep_their_like_unsorted():
    model = train(features(KNOWN, range(6)), np.tile([1, 2, NO_CATEGORY], 6)).classifier
    guesses = model.guess(features(["Family"], range(100, 120)))
    assert set(guesses.categories) <= {1, 2}
    assert guesses.probabilities.max() < 0.2
    assert not can_train(np.array([1, 1, NO_CATEGORY]))


def test_the_order_of_examples_does_not_matter():
    examples, categories, asked = features(KNOWN, range(6)), np.tile([1, 2, 3], 6), features(KNOWN, [50])
    order = np.random.default_rng(0).permutation(18)
    one, other = train(examples, categories), train(examples.take(order), categories[order])
    assert one.classifier.logits(asked) == pytest.approx(other.classifier.logits(asked), abs=0.01)


def test_empty_messages_can_be_examples_and_be_judged():
    blank = extract([Message(Kind.EMAIL, ""), Message(Kind.EMAIL, "")], Kind.EMAIL)
    assert train(blank, np.array([1, 2])).classifier.guess(blank).probabilities == pytest.approx([0.5, 0.5])


def test_a_left_out_example_does_not_vouch_for_itself():
    texts = [about(topic, seed) for seed in range(4) for topic in KNOWN] + ["zq xj kv wq zzq xxj kkv"]
    examples, classes = extract([Message(Kind.SMS, text) for text in texts], Kind.SMS), np.arange(13) % 3
    counted, odd = counts.Counts(examples, classes, None), np.array([12])
    assert counted.weights().group_scores(examples.take(odd))[0, 0, 0] > 1
    assert counted.left_out_scores(examples, odd)[0, 0] == pytest.approx([0, 0, 0], abs=1e-5)


def test_past_the_limit_on_features_a_small_class_keeps_its_own(monkeypatch):
    monkeypatch.setattr(counts, "_MOST_CELLS", 1500)
    texts = [about(topic, seed) for seed in range(60) for topic in ("Codes", "Family")] + [about("Chess", 0)]
    model = train(extract([Message(Kind.SMS, text) for text in texts], Kind.SMS), np.append(np.tile([1, 2], 60), 3))
    assert model.classifier.weights.words.shape[1] <= 501
    assert set(model.classifier.guess(features(["Chess"], range(1, 10))).categories) == {3}


@pytest.mark.parametrize("class_count", [2, 3, 7, 101])
def test_packed_weights_add_up_as_plain_ones_do(class_count):
    random, asked = np.random.default_rng(1), features(KNOWN, range(3))
    plain, slots = random.random((50, class_count), np.float32) * 8, random.integers(50, size=BUCKETS)
    weights = Weights.packed(slots, plain)
    for number in range(class_count):
        own = weights.of(asked.buckets(), number)
        assert own == pytest.approx(plain[slots[asked.buckets()], number], abs=weights.unit / 2 + 1e-5)
        assert weights.group_scores(asked)[:, :, number] == pytest.approx(asked.groups.sums(own) * damping(asked))


def test_calibration_finds_the_probabilities_that_made_the_data():
    random, groups = np.random.default_rng(2), len(GROUPS[Kind.SMS])
    scores = random.normal(size=(5000, groups, 4))
    truth = softmax(np.einsum("mgc,g->mc", scores, np.linspace(0.2, 1.2, groups)))
    classes = (random.random((5000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    fitted = calibrate(scores, classes, Kind.SMS)
    assert np.abs(softmax(fitted.evidence(scores) + fitted.baselines) - truth).mean() < 0.02


def test_examples_are_distinct_and_shared_fairly():
    assert sorted(examples_among(np.array([1, 1, 2, 1]), np.array([50, 50, 50, 80], np.uint64))) == [0, 2, 3]
    assert fair_share(np.array([5, 5, 5, 5, 2, 2, 9]), 6).tolist() == [4, 0, 6, 5, 1, 2]
