"""Which messages to ask about."""

from itertools import zip_longest

import numpy as np

from triage.inbox import learning
from triage.inbox.snapshot import Judgement
from triage.message import Kind
from triage.model import questions
from triage.model.arrays import Bools, Floats
from triage.store.bulk import Ids, SomeIds

_MOST_VARIED = 200  # past this many questions, the rest come in plain order of doubt
_SCOUTED, _SHORTLISTED = 3000, 1000


def next_questions(judgement: Judgement, count: int, passed_over: SomeIds = ()) -> Ids:
    """Return the messages whose labels would teach the most. The kinds take turns, led by the more unsure."""
    state = judgement.state
    open_rows = (state.labels == 0) & ~state.mask(passed_over)
    is_unsure = open_rows & (judgement.opinions.verdicts(state.cutoffs) == 0)
    kinds = sorted(state.kinds, key=lambda kind: -np.count_nonzero(is_unsure & state.of_kind(kind)))
    of_kinds = [_ask(judgement, kind, open_rows & state.of_kind(kind), count) for kind in kinds]
    rows = [row for turn in zip_longest(*of_kinds) for row in turn if row is not None]
    return state.ids[rows[:count]]


def _ask(judgement: Judgement, kind: Kind, is_open: Bools, count: int) -> list[int]:
    state, library, lesson = judgement.state, judgement.library, judgement.lessons[kind]
    keys = library.copy_keys
    rows = library.distinct(is_open)
    if len(rows):  # they come sorted by key
        places = keys[rows].searchsorted(keys[lesson.examples]).clip(max=len(rows) - 1)
        rows = np.delete(rows, places[keys[rows[places]] == keys[lesson.examples]])
    worth: Floats
    if lesson.judge.own_filter:
        worth = questions.doubt(judgement.opinions.log_odds[rows], state.labels[lesson.examples] > 0)
    else:
        known, examples = library.take(kind, lesson.examples[:_SCOUTED])
        rows, candidates = library.take(kind, rows[:_SCOUTED])
        worth = questions.scout(examples, state.labels[known] > 0, candidates, learning.starter_filter(kind))
        shuffled = np.argsort(keys[rows])
        rows, worth = rows[shuffled], worth[shuffled]

    varied = min(count, _MOST_VARIED)
    enough = max(_SHORTLISTED, 2 * count)
    ranked = np.sort(np.argpartition(-worth, enough)[:enough]) if len(worth) > enough else np.arange(len(worth))
    ranked = ranked[np.argsort(-worth[ranked], kind="stable")]
    shortlist = np.union1d(np.arange(min(varied, len(rows))), ranked[:_SHORTLISTED])
    sketches, asked_before = library.sketches(rows[shortlist]), len(lesson.examples)
    picked = rows[shortlist[questions.choose(worth[shortlist], sketches, shortlist < varied, varied, asked_before)]]
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.concatenate([picked, rows[ranked][: 2 * count], np.flatnonzero(is_open)[: 3 * count]])
    return list(dict.fromkeys(in_order.tolist()))[:count]
