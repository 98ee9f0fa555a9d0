"""A filter trained on other people's messages. It orders the first questions, and advises self-training."""

import io

import numpy as np

from triage.message import Kind
from triage.model import evidence
from triage.model.arrays import Bools
from triage.model.bayes import Weights
from triage.model.features import Features
from triage.model.filter import Filter
from triage.model.slopes import Linear
from triage.model.training import train

_FEWEST_MESSAGES = 4  # a rarer feature could point back to one message
_MOST_FEATURES = 40_000
_CONFIDENCE = 0.1  # what its log odds are worth on a mailbox that it has not seen


def build(examples: Features, is_spam: Bools) -> Filter:
    trained = train(examples, is_spam).filter
    holders = np.bincount(examples.buckets(), minlength=evidence.BUCKETS)
    common = np.flatnonzero(holders >= _FEWEST_MESSAGES)
    usefulness = np.abs(trained.weights.of(common)) * np.sqrt(holders[common])
    kept = common[np.argsort(-usefulness, kind="stable")[:_MOST_FEATURES]]
    return Filter(Weights.given(kept, trained.weights.of(kept)), trained.linear.rescaled(_CONFIDENCE, 0))


def to_bytes(starters: dict[Kind, Filter], credit: str) -> bytes:
    arrays = {"version": np.array(evidence.VERSION), "credit": np.array(credit)}
    for kind, starter in starters.items():
        buckets = np.flatnonzero(starter.weights.roots)
        arrays[f"{kind}_buckets"] = buckets.astype(np.uint32)
        arrays[f"{kind}_weights"] = starter.weights.of(buckets).astype(np.float16)
        arrays[f"{kind}_linear"] = np.append(*starter.linear)
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def from_bytes(data: bytes, kind: Kind) -> Filter:
    arrays = np.load(io.BytesIO(data))
    if arrays["version"] != evidence.VERSION:
        raise ValueError("The starter model was built for other features. Build it again.")
    weights, linear = arrays[f"{kind}_weights"].astype(np.float32), arrays[f"{kind}_linear"]
    return Filter(Weights.given(arrays[f"{kind}_buckets"], weights), Linear(linear[:-1], float(linear[-1])))
