"""A prior from other people's messages: pseudo-counts that fade to nothing as the user's labels arrive."""

import io
from dataclasses import dataclass

import numpy as np

from triage.message import Kind
from triage.model import evidence
from triage.model.arrays import Bools, Floats, Hashes
from triage.model.bayes import Counts
from triage.model.calibration import Calibration
from triage.model.features import Features
from triage.model.training import Filter, train

WASHED_OUT_AT = 300  # labels
_FIRST_STRENGTH = 0.1
_FEWEST_MESSAGES = 4  # a rarer feature could point back to one message
_MOST_FEATURES = 40_000


@dataclass(frozen=True)
class Starter:
    buckets: Hashes
    of_feature: Floats
    of_class: Floats
    calibration: Calibration

    @classmethod
    def build(cls, examples: Features, is_spam: Bools) -> "Starter":
        trained = train(examples, is_spam)
        counts, calibration = trained.counts, trained.filter.calibration
        messages = np.bincount(examples.buckets(), minlength=evidence.BUCKETS)
        value = np.abs(counts.weigh(*counts.of_feature.T)) * np.sqrt(messages) * (messages >= _FEWEST_MESSAGES)
        best = np.argsort(-value, kind="stable")[:_MOST_FEATURES]
        buckets = np.sort(best[value[best] > 0]).astype(np.uint32)
        return cls(buckets, counts.of_feature[buckets].astype(np.float16), counts.of_class, calibration)

    def prior(self, labels: int) -> Counts:
        return self._counts(_FIRST_STRENGTH * max(1 - labels / WASHED_OUT_AT, 0) ** 2)

    def alone(self) -> Filter:
        return Filter(self._counts(1).weights(), self.calibration)

    def _counts(self, strength: float) -> Counts:
        counts = Counts()
        counts.of_feature[self.buckets] = strength * self.of_feature.astype(np.float32)
        counts.of_class += strength * self.of_class
        return counts


def to_bytes(starters: dict[Kind, Starter], credit: str) -> bytes:
    arrays = {"version": np.array(evidence.VERSION), "credit": np.array(credit)}
    for kind, starter in starters.items():
        arrays[f"{kind}_buckets"] = starter.buckets
        arrays[f"{kind}_of_feature"] = starter.of_feature
        arrays[f"{kind}_of_class"] = starter.of_class
        arrays[f"{kind}_calibration"] = np.append(*starter.calibration)
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def from_bytes(data: bytes, kind: Kind) -> Starter:
    arrays = np.load(io.BytesIO(data))
    if arrays["version"] != evidence.VERSION:
        raise ValueError("The starter model was built for other features. Build it again.")
    fitted = arrays[f"{kind}_calibration"]
    buckets, of_feature, of_class = (arrays[f"{kind}_{name}"] for name in ("buckets", "of_feature", "of_class"))
    return Starter(buckets, of_feature, of_class, Calibration(fitted[:-1], float(fitted[-1])))
