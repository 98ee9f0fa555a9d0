"""Hand the log odds of one class against another back to the words that they came from."""

from triage.message import Message
from triage.model.arrays import Floats, Ints
from triage.model.categories.classifier import Classifier
from triage.model.categories.weights import damping
from triage.model.explanation import Explanation, attribute
from triage.model.features import Features


def explain(classifier: Classifier, message: Message, features: Features, chosen: int, other: int) -> Explanation:
    """Positive weights speak for the class `chosen`, and negative ones for `other`."""

    def weigh(buckets: Ints) -> Floats:
        return classifier.weights.of(buckets, chosen) - classifier.weights.of(buckets, other)

    logits, (slopes, baselines) = classifier.logits(features)[0], classifier.calibration
    words, signals = attribute(message, weigh, damping(features)[0] * slopes)
    return Explanation(
        float(logits[chosen] - logits[other]), float(baselines[chosen] - baselines[other]), words, signals
    )
