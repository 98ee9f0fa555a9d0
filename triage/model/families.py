"""Families: messages from one template, such as receipts and alerts, or one campaign of spam."""

import numpy as np

from triage.model import minhash
from triage.model.arrays import Bools, Floats, Ints, Runs, in_parallel, look_up
from triage.model.evidence import BUCKETS
from triage.model.features import Features

RELATED = 0.5  # the similarity of two members
# A filter that has met no receipt is sure that they are spam, so a family stays just short of the default cut-off
# until one of it has a label.
UNASKED_LOG_ODDS = 3.5
_SMALLEST = 6
_HAM_LABELS_A_MEMBER = 25  # the more good mail is labelled, the less likely a new kind of it
_FEWEST_LABELS_TO_MISS, _LABELS_SEARCHED = 250, 1000
_FEWEST_HOLDERS, _EXPECTED_HOLDERS = 10, 8
_SHARE_OF_FEATURES = 0.04


def sizes(sketches: minhash.Sketches, copies: Ints | Floats) -> Floats:
    """Estimate the size of each message's family: its copies, and the others by their similarity to the fourth power.

    That is the mean number of messages that share a band with it, so no pairs are compared.
    """
    bands = minhash.bands(sketches)
    distinct, which = np.unique(bands.ravel(), return_inverse=True)
    sharers = np.bincount(which, copies.repeat(bands.shape[1]), len(distinct))
    return np.where(sketches[:, 0] > 0, sharers[which].reshape(bands.shape).mean(axis=1), copies)


class UnaskedFamilies:
    """The large families that lean to spam, and of which no message has a label."""

    def __init__(self, leaning_to_spam: minhash.Sketches, copies: Ints, labelled: minhash.Sketches, ham_labels: int):
        large = leaning_to_spam[sizes(leaning_to_spam, copies) >= max(_SMALLEST, ham_labels / _HAM_LABELS_A_MEMBER)]
        if len(large):
            large = large[minhash.Index(labelled).nearest(large)[1] < RELATED]
        self._members = minhash.Index(large) if len(large) else None

    def hold(self, sketches: minhash.Sketches, log_odds: Floats) -> Bools:
        """Say which messages must not be called spam yet."""
        is_held = np.zeros(len(sketches), bool)
        if self._members:
            accused = np.flatnonzero(log_odds > UNASKED_LOG_ODDS)
            is_held[accused] = self._members.nearest(sketches[accused])[1] >= RELATED
        return is_held


def lone_spam(examples: Features, is_users_spam: Bools, unlabelled: Features) -> tuple[Bools, Ints]:
    """Find the user's spam that has much in common with the mailbox, but with none of very many other labels.

    It is the first label in a kind of message, such as a good mailing list that one spam got into. Also return
    the buckets that it shares with that kind.
    """
    is_lone = np.zeros(len(examples), bool)
    if len(examples) < _FEWEST_LABELS_TO_MISS or not len(unlabelled) or not is_users_spam.any():
        return is_lone, np.zeros(0, np.intp)
    rows = np.lexsort((examples.copy_keys, ~is_users_spam))[:_LABELS_SEARCHED]
    sample = examples.take(rows)
    buckets = sample.buckets()
    in_labels, in_mailbox = in_parallel(lambda some: look_up(_holders(some), buckets), (sample, unlabelled))
    is_missed = (in_labels == 1) & (in_mailbox >= max(_FEWEST_HOLDERS, _EXPECTED_HOLDERS * len(unlabelled) / len(rows)))
    lengths = np.diff(sample.bounds)
    is_lone[rows] = Runs(lengths).sums(is_missed.astype(np.intp)) > _SHARE_OF_FEATURES * lengths
    is_lone &= is_users_spam
    return is_lone, buckets[is_missed & is_lone[rows].repeat(lengths)]


def _holders(messages: Features) -> Ints:
    holders = np.zeros(BUCKETS, np.uint16)  # small, and so quick; no sample has more messages
    for _, piece in messages.pieces:
        np.add.at(holders, piece.buckets(), np.uint16(1))
    return holders
