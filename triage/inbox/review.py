"""Which messages to ask about."""

from itertools import zip_longest

import numpy as np

from triage.inbox import learning
from triage.inbox.snapshot import Judgement
from triage.message import Kind
from triage.model import questions
from triage.model.arrays import Floats, Ints
from triage.model.training import distinct
from triage.store.bulk import Ids, SomeIds

_MOST_VARIED = 200  # past this many questions, the rest come in plain order of doubt
_SCOUTED, _SHORTLISTED = 5000, 1000


def next_questions(judgement: Judgement, count: int, passed_over: SomeIds = ()) -> Ids:
    """Return the unlabelled messages whose labels would teach the most. SMS and mail take turns."""
    state = judgement.state
    open_rows = (state.labels == 0) & ~np.isin(state.ids, passed_over)
    of_kinds = [_ask(judgement, kind, np.flatnonzero(open_rows & state.of_kind(kind)), count) for kind in state.kinds]
    rows = [row for turn in zip_longest(*of_kinds) for row in turn if row is not None]
    return state.ids[rows[:count]]


def _ask(judgement: Judgement, kind: Kind, open_rows: Ints, count: int) -> list[int]:
    state, library, lesson = judgement.state, judgement.library, judgement.lessons[kind]
    keys = library.copy_keys
    rows = distinct(keys, open_rows)
    rows = rows[~np.isin(keys[rows], keys[lesson.examples])]
    worth: Floats
    if lesson.judge.own_filter:
        worth = questions.doubt(judgement.opinions.log_odds[rows])
    else:
        known, examples = library.take(kind, lesson.examples)
        rows, candidates = library.take(kind, rows[:_SCOUTED])
        worth = questions.scout(examples, state.labels[known] > 0, candidates, learning.starter_filter(kind))
        shuffled = np.argsort(keys[rows])
        rows, worth = rows[shuffled], worth[shuffled]

    varied = min(count, _MOST_VARIED)
    ranked = np.argsort(-worth, kind="stable")
    shortlist = np.union1d(np.arange(min(varied, len(rows))), ranked[:_SHORTLISTED])
    sketches, asked_before = library.sketches(rows[shortlist]), len(lesson.examples)
    picked = rows[shortlist[questions.choose(worth[shortlist], sketches, shortlist < varied, varied, asked_before)]]
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.concatenate([picked, rows[ranked][: 2 * count], open_rows[: 3 * count]])
    return list(dict.fromkeys(in_order.tolist()))[:count]
