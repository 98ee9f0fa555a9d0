"""Choose the messages whose labels would teach the most."""

from collections.abc import Callable

import numpy as np

from triage.model import families, minhash
from triage.model.arrays import Bools, Floats, Ints, look_up, sigmoid
from triage.model.features import Features
from triage.model.filter import Filter

_RANDOM_EVERY = 10
_ENOUGH_SPAM, _EARLY = 5, 100
# In units of the mailbox's mean distance from the boundary.
_WIDTH = 0.35
_SHIFT_TO_HAM = 0.3
_UNASKED_FAMILY_DISTANCE = 0.2
_MOST_HAM_TO_A_SPAM, _SPAM_OF_MOST_KINDS = 4, 30
_NOVELTY_POWER = 3
_SIZE_POWER = 0.5
_SHORTLISTED = 1000
_MOST_VARIED = 200  # past this many questions, the rest come in plain order of value


def uncertainty(log_odds: Floats, is_spam: Bools) -> Floats:
    """A label is worth most at the boundary, and in a family that waits for its first label.

    While there is hardly any spam among the labels `is_spam`, more spam is worth most. While spam outnumbers ham, the
    aim shifts toward ham, since verdicts of spam are trusted by the number of ham labels.
    """
    ham, spam = np.bincount(is_spam).tolist()
    unit = np.abs(log_odds).sum() / max(len(log_odds), 1) + 1e-9
    if spam < min(ham, _ENOUGH_SPAM) and ham < _EARLY:
        aim = log_odds.max(initial=0)
    else:
        aim = -_SHIFT_TO_HAM * unit * np.clip(np.log(spam / ham), 0, 1)
    distance = np.abs(log_odds - aim) / unit
    distance[log_odds == families.UNASKED_LOG_ODDS] = _UNASKED_FAMILY_DISTANCE
    return sigmoid(-distance / _WIDTH)


def has_met_little_spam(is_spam: Bools) -> bool:
    """Say whether there are so many more labels of ham that whole kinds of spam may still pass for it."""
    ham, spam = np.bincount(is_spam).tolist()
    return bool(spam < min(ham / _MOST_HAM_TO_A_SPAM, _SPAM_OF_MOST_KINDS))


def with_novelty(value: Floats, examples: Features, candidates: Features) -> Floats:
    """Favour the candidates that are least like any example, even if they look like ham."""
    novelty: Floats = np.argsort(np.argsort(_spam_likeness(candidates, examples, False))) / max(len(candidates) - 1, 1)
    return value * novelty**_NOVELTY_POWER


def cold_start_value(examples: Features, is_spam: Bools, candidates: Features, starter: Filter | None) -> Floats:
    """Say how much each label would be worth while a class is missing: most for what looks like that class."""
    lacks_ham = bool(is_spam.any())
    hints = [_spam_likeness(candidates, examples, lacks_ham), *([starter.log_odds(candidates)] if starter else [])]
    spam_likeness: Floats = np.argsort(np.argsort(hints, kind="stable")).mean(axis=0) / max(len(candidates) - 1, 1)
    if len(examples):
        return 1 - spam_likeness if lacks_ham else spam_likeness
    return np.abs(2 * spam_likeness - 1)


def _spam_likeness(candidates: Features, examples: Features, are_spam: bool) -> Floats:
    """Go by the features that no example has. Those of spam are rare in a mailbox, and those of ham common."""
    buckets = candidates.buckets()
    holders = look_up(np.bincount(buckets), buckets)
    hints = -np.log(holders) if are_spam else np.log(len(candidates) / holders)
    hints[np.isin(buckets, examples.buckets(), kind="table")] = 0
    likeness: Floats = (candidates.groups.sums(hints) / (candidates.sizes + 3)).sum(axis=1)
    return likeness


def rank(
    value: Floats, copies: Ints | None, sketches_of: Callable[[Ints], minhash.Sketches], count: int, asked_before: int
) -> Ints:
    """Return the best questions among wordings in random order, given how many messages have each.

    Without `copies`, the size of a question's family plays no part.
    """
    varied, enough = min(count, _MOST_VARIED), max(_SHORTLISTED, count)
    weighted = value if copies is None else value * copies**_SIZE_POWER
    ranked = np.sort(np.argpartition(-weighted, enough)[:enough]) if len(value) > enough else np.arange(len(value))
    ranked = ranked[np.argsort(-weighted[ranked], kind="stable")]
    shortlist = np.union1d(np.arange(min(varied, len(value))), ranked[:_SHORTLISTED])
    sketches = sketches_of(shortlist)
    by_family = value[shortlist] * (1 if copies is None else families.sizes(sketches, copies[shortlist]) ** _SIZE_POWER)
    picked = shortlist[choose(by_family, sketches, shortlist < varied, varied, asked_before)]
    return np.append(picked, ranked[~np.isin(ranked, picked)])[:count]


def choose(value: Floats, sketches: minhash.Sketches, at_random: Bools, count: int, asked_before: int) -> Ints:
    """Pick rows by value, marking down those like an earlier pick. One in ten is taken from `at_random`.

    The random ones find kinds of message about which the filter is sure and wrong.
    """
    value, picks = value + 1e-6, list[int]()
    for turn in range(asked_before + 1, asked_before + 1 + min(count, len(value))):
        by_chance = np.flatnonzero(at_random & (value > 1e-7))
        pick = int(by_chance[0] if turn % _RANDOM_EVERY == 0 and len(by_chance) else value.argmax())
        picks.append(pick)
        similarity = minhash.similarity(sketches, sketches[pick])
        value *= np.where(similarity < families.RELATED, 1 - similarity, 1e-9)
        value[picks] = -1
    return np.array(picks, np.intp)
