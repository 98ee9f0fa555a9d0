"""Choose the messages whose labels would teach the most."""

import numpy as np

from triage.model import likeness
from triage.model.arrays import Bools, Floats, Ints, sigmoid
from triage.model.bayes import Counts
from triage.model.calibration import Calibration
from triage.model.features import Features
from triage.model.training import Filter

_RANDOM_EVERY = 10


def doubt(log_odds: Floats) -> Floats:
    """A label is worth the most at the boundary."""
    return sigmoid(-np.abs(log_odds) / 2)


def scout(examples: Features, is_spam: Bools, candidates: Features, starter: Filter | None) -> Floats:
    """Say how much each label would be worth while a class is missing: most for what looks like that class."""
    if starter:
        lean = starter.log_odds(candidates)
    elif is_spam.all():  # most messages are ham, so any will do
        return np.ones(len(candidates))
    else:  # what is least like the ham that we have
        counts = Counts()
        counts.add(examples, is_spam, np.ones(len(examples)))
        lean = Filter(counts.weights(), Calibration(np.ones(examples.sizes.shape[1]), 0)).log_odds(candidates)
    spam_likeness = np.argsort(np.argsort(lean, kind="stable")) / max(len(lean) - 1, 1)
    if len(examples):
        return 1 - spam_likeness if is_spam[0] else spam_likeness
    return np.abs(2 * spam_likeness - 1)


def choose(worth: Floats, sketches: likeness.Sketches, at_random: Bools, count: int, asked_before: int) -> Ints:
    """Pick rows by worth, marking down those like an earlier pick. One in ten is taken from `at_random`.

    The random ones find kinds of message about which the filter is sure and wrong.
    """
    worth, picks = worth + 1e-6, list[int]()
    for turn in range(asked_before + 1, asked_before + 1 + min(count, len(worth))):
        by_chance = np.flatnonzero(at_random & (worth > 1e-7))
        pick = int(by_chance[0] if turn % _RANDOM_EVERY == 0 and len(by_chance) else worth.argmax())
        picks.append(pick)
        similarity = likeness.similarity(sketches, sketches[pick])
        worth *= np.where(similarity < 0.5, 1 - similarity, 1e-9)
        worth[picks] = -1
    return np.array(picks, np.intp)
