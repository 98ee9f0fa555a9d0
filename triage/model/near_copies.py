"""Near-copies of the messages that the user labelled. They follow that label, whatever the counts say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triage.model import minhash
from triage.model.arrays import Bools, Ints, Signs
from triage.model.evidence import BUCKET_BITS, Group
from triage.model.features import Features

_OWN_PAIRS = 16  # kept of each labelled message
_BOILERPLATE_HOLDERS = 3
_MOST_SEARCHED_FOR_BOILERPLATE = 3000
_SAME_WORDING = 0.97


class Matches(NamedTuple):
    signs: Signs  # of the label that each message follows, or 0
    ids: Ints  # of the labelled message
    links_elsewhere: Bools  # for a near-copy of ham: it links to a host that the ham did not
    shares_only_boilerplate: Bools  # with a labelled spam


class NearCopies:
    """MinHash finds candidates. One must also share what is the labelled message's own, and not only its footer."""

    def __init__(self, examples: Features, rows: Ints, ids: Ints, signs: Signs, mailbox: Sequence[Features]) -> None:
        """`rows` are the examples that the user labelled, and `mailbox` holds any others, to tell boilerplate by."""
        self._threshold, self._ids = minhash.NEAR_COPY[examples.kind], ids
        sketches = examples.sketches[rows]
        sides = ((sign, np.flatnonzero(signs == sign)) for sign in (1, -1) if sign in signs)
        self._sides = [(sign, side, minhash.Index(sketches[side])) for sign, side in sides]
        self._own_pairs = _own_pairs(examples, rows, self._boilerplate(mailbox if len(rows) else []))
        self._ham_links = np.unique(_link_keys(examples, rows[signs < 0])[1])

    def matches(self, features: Features) -> Matches:
        """Find the user's label nearest to each message. Ham wins a tie."""
        signs, ids = np.zeros(len(features), np.int8), np.zeros(len(features), np.int64)
        shares_only_boilerplate = np.zeros(len(features), bool)
        to_beat = np.full(len(features), self._threshold)
        for sign, side, index in self._sides:
            nearest, similarity = index.nearest(features.sketches)
            if not len(rows := np.flatnonzero(similarity >= to_beat)):
                continue
            is_copy = (similarity[rows] >= _SAME_WORDING) | self._share_own_pairs(features, rows, side[nearest[rows]])
            shares_only_boilerplate[rows[~is_copy]] |= sign > 0
            rows = rows[is_copy]
            signs[rows], ids[rows], to_beat[rows] = sign, self._ids[side[nearest[rows]]], similarity[rows]

        like_ham, links_elsewhere = np.flatnonzero(signs < 0), np.zeros(len(features), bool)
        if len(like_ham):
            owners, keys = _link_keys(features, like_ham)
            links_elsewhere[like_ham[owners[~np.isin(keys, self._ham_links).any(axis=1)]]] = True
        return Matches(signs, ids, links_elsewhere, shares_only_boilerplate)

    def _boilerplate(self, mailbox: Sequence[Features]) -> Ints:
        """Return the word pairs that recur in messages which are nobody's near-copies."""
        found: list[Ints] = [np.zeros(0, np.intp)]
        for features in mailbox:
            rows = np.argsort(features.copy_keys, kind="stable")[:_MOST_SEARCHED_FOR_BOILERPLATE]
            for _, _, index in self._sides:
                rows = rows[index.nearest(features.sketches[rows])[1] < self._threshold]
            found.append(features.group(Group.PAIRS, rows)[1])
        pairs = np.sort(np.concatenate(found).astype(np.uint32))
        later = pairs[_BOILERPLATE_HOLDERS - 1 :]
        return later.compress(later == pairs[: len(later)])

    def _share_own_pairs(self, features: Features, rows: Ints, labelled: Ints) -> Bools:
        owners, pairs = features.group(Group.PAIRS, rows)
        held = np.append(owners << BUCKET_BITS | pairs, np.iinfo(np.intp).max)  # in order already
        own = self._own_pairs[labelled]
        wanted = np.arange(len(rows))[:, None] << BUCKET_BITS | own
        shared = np.sum((held[held.searchsorted(wanted)] == wanted) & (own >= 0), axis=1)
        enough: Bools = (2 * shared >= np.sum(own >= 0, axis=1)) & (shared > 0)
        return enough


def _own_pairs(examples: Features, rows: Ints, boilerplate: Ints) -> Ints:
    """Return a sample of each row's word pairs that are no boilerplate, filled up with -1."""
    owners, pairs = examples.group(Group.PAIRS, rows, most=8 * _OWN_PAIRS)
    is_own = ~np.isin(pairs, boilerplate, kind="table")
    owners, pairs = owners[is_own], pairs[is_own]
    ranks = np.arange(len(owners)) - owners.searchsorted(np.arange(len(rows)))[owners]
    sample, is_kept = np.full((len(rows), _OWN_PAIRS), -1, np.int32), ranks < _OWN_PAIRS
    sample[owners[is_kept], ranks[is_kept]] = pairs[is_kept]
    return sample


def _link_keys(features: Features, rows: Ints) -> tuple[Ints, Ints]:
    """Pair each link's host with each MinHash band of its message, so that a host is trusted only in like messages."""
    owners, hosts = features.group(Group.LINKS, rows)
    return owners, minhash.bands(features.sketches[rows[owners]]) ^ hosts[:, None].astype(np.uint32)
