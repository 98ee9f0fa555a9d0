"""Which messages to ask about."""

from itertools import zip_longest

import numpy as np

from triage.engine import training
from triage.engine.snapshot import TrainingResult
from triage.message import Kind
from triage.model import questions
from triage.model.arrays import Bools, Floats
from triage.store.bulk import Ids, SomeIds

_MOST_VARIED = 200  # past this many questions, the rest come in plain order of doubt
_COLD_START_POOL, _SHORTLISTED = 3000, 1000


def next_questions(trained: TrainingResult, count: int, passed_over: SomeIds = ()) -> Ids:
    """Return the messages whose labels would teach the most. The kinds take turns, led by the more unsure."""
    table = trained.table
    open_rows = (table.labels == 0) & ~table.mask(passed_over)
    is_unsure = open_rows & (trained.scores.verdicts(table.cutoffs) == 0)
    kinds = sorted(table.kinds, key=lambda kind: -np.count_nonzero(is_unsure & table.of_kind(kind)))
    of_kinds = [_ask(trained, kind, open_rows & table.of_kind(kind), count) for kind in kinds]
    rows = [row for turn in zip_longest(*of_kinds) for row in turn if row is not None]
    return table.ids[rows[:count]]


def _ask(trained: TrainingResult, kind: Kind, is_open: Bools, count: int) -> list[int]:
    table, feature_cache, model = trained.table, trained.feature_cache, trained.models[kind]
    keys = feature_cache.copy_keys
    rows = feature_cache.distinct(is_open)
    if len(rows):  # they come sorted by key
        indices = keys[rows].searchsorted(keys[model.examples]).clip(max=len(rows) - 1)
        rows = np.delete(rows, indices[keys[rows[indices]] == keys[model.examples]])
    value: Floats
    if model.scorer.own_filter:
        value = questions.uncertainty(trained.scores.log_odds[rows], table.labels[model.examples] > 0)
    else:
        known, examples = feature_cache.take(kind, model.examples[:_COLD_START_POOL])
        rows, candidates = feature_cache.take(kind, rows[:_COLD_START_POOL])
        value = questions.cold_start_value(examples, table.labels[known] > 0, candidates, training.starter_filter(kind))
        shuffled = np.argsort(keys[rows])
        rows, value = rows[shuffled], value[shuffled]

    varied = min(count, _MOST_VARIED)
    enough = max(_SHORTLISTED, 2 * count)
    ranked = np.sort(np.argpartition(-value, enough)[:enough]) if len(value) > enough else np.arange(len(value))
    ranked = ranked[np.argsort(-value[ranked], kind="stable")]
    shortlist = np.union1d(np.arange(min(varied, len(rows))), ranked[:_SHORTLISTED])
    sketches, asked_before = feature_cache.sketches(rows[shortlist]), len(model.examples)
    picked = rows[shortlist[questions.choose(value[shortlist], sketches, shortlist < varied, varied, asked_before)]]
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.concatenate([picked, rows[ranked][: 2 * count], np.flatnonzero(is_open)[: 3 * count]])
    return list(dict.fromkeys(in_order.tolist()))[:count]
