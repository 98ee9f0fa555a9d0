"""Which messages to ask about, and whether asking still pays."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from triage.inbox import learning
from triage.inbox.snapshot import Judgement
from triage.message import Kind
from triage.model import questions
from triage.model.arrays import Floats, Ints
from triage.model.training import distinct
from triage.store.bulk import Ids, SomeIds

_MOST_VARIED = 200  # past this many questions, the rest come in plain order of doubt
_SCOUTED = 5000
RECENT = 30
_SETTLED_RIGHT, _SETTLED_UNSURE, _SETTLED_GAIN = 0.9, 0.02, 0.5


class Answer(NamedTuple):
    guessed_right: bool | None  # None when the filter had no guess
    unsure_before: int


def next_questions(judgement: Judgement, count: int, passed_over: SomeIds = ()) -> Ids:
    """Return the unlabelled messages whose labels would teach the most. SMS and mail take turns."""
    state = judgement.state
    open_rows = (state.labels == 0) & ~np.isin(state.ids, passed_over)
    of_kinds = [_ask(judgement, kind, np.flatnonzero(open_rows & state.of_kind(kind)), count) for kind in state.kinds]
    rows = [row for turn in zip_longest(*of_kinds) for row in turn if row is not None]
    return state.ids[rows[:count]]


def has_stopped_paying(answers: Sequence[Answer], unsure: int, messages: int) -> bool:
    """Say whether recent answers have told the filter what it knew, or have hardly shrunk a small unsure pile."""
    recent = answers[-RECENT:]
    if len(recent) < RECENT or any(answer.guessed_right is None for answer in recent):
        return False
    right = sum(bool(answer.guessed_right) for answer in recent) / RECENT
    others_settled = (recent[0].unsure_before - unsure) / RECENT - 1
    return unsure <= _SETTLED_UNSURE * messages and (right >= _SETTLED_RIGHT or others_settled < _SETTLED_GAIN)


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
    shortlist = np.union1d(np.arange(min(varied, len(rows))), ranked[: 50 + 5 * varied])
    sketches, asked_before = library.sketches(rows[shortlist]), len(lesson.examples)
    picked = rows[shortlist[questions.choose(worth[shortlist], sketches, shortlist < varied, varied, asked_before)]]
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.concatenate([picked, rows[ranked][: 2 * count], open_rows[: 3 * count]])
    return list(dict.fromkeys(in_order.tolist()))[:count]
