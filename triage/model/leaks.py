"""Find header features that tell the account, and not the class."""

import numpy as np

from triage.message import Kind
from triage.model.arrays import Bools, Ints
from triage.model.evidence import Group
from triage.model.features import Features

_FEWEST_HOLDERS = 10
_SAMPLE = 1000  # of each class
_PURITY = 50
# Good mail shares honest headers, such as those of replies and lists. Spam comes from everywhere.
_SUSPICIOUS_SHARE_OF_HAM, _SUSPICIOUS_SHARE_OF_SPAM = 0.7, 0.25


def leaking_buckets(examples: Features, is_spam: Bools) -> Ints:
    """Return the header features that are common in one class and all but absent from the other.

    With junk from one account and good mail from another, what each account's servers stamp splits the classes.
    """
    if examples.kind is not Kind.EMAIL or np.bincount(is_spam).min() < _FEWEST_HOLDERS:
        return np.zeros(0, np.intp)
    by_key = np.argsort(examples.copy_keys, kind="stable")
    sides = [by_key[is_spam[by_key] == side][:_SAMPLE] for side in (False, True)]
    holders = [np.sort(examples.group(Group.HEADERS, rows)[1]) for rows in sides]
    found = []
    for own, suspicious in enumerate((_SUSPICIOUS_SHARE_OF_HAM, _SUSPICIOUS_SHARE_OF_SPAM)):
        buckets, counts = np.unique(holders[own], return_counts=True)
        shares, others = counts / len(sides[own]), holders[1 - own]
        other_shares = (others.searchsorted(buckets, "right") - others.searchsorted(buckets)) / len(sides[1 - own])
        found.append(buckets[(counts >= _FEWEST_HOLDERS) & (shares >= suspicious) & (shares > _PURITY * other_shares)])
    return np.concatenate(found)
