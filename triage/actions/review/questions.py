"""Which messages to ask about."""

from itertools import zip_longest

import numpy as np

from triage.engine import training
from triage.engine.snapshot import TrainingResult
from triage.message import Kind
from triage.model import questions
from triage.model.arrays import Bools, Floats
from triage.store.bulk import Ids, SomeIds

_SEARCHED = 3000  # messages whose features are read, to find spam while little of it has a label


def next_questions(trained: TrainingResult, count: int, passed_over: SomeIds = (), preferred: SomeIds = ()) -> Ids:
    """Return the messages whose labels would teach the most. Those of `preferred` that are unsure come first."""
    table = trained.table
    is_open = (table.labels == 0) & ~table.mask(passed_over)
    is_unsure = is_open & (trained.scores.verdicts(table.cutoffs) == 0)
    is_first = is_unsure & table.mask(preferred)
    rows = _taking_turns(trained, is_first, is_unsure, count) if is_first.any() else []
    if len(rows) < count:
        rows += _taking_turns(trained, is_open & ~is_first, is_unsure, count - len(rows))
    return table.ids[rows]


def _taking_turns(trained: TrainingResult, is_open: Bools, is_unsure: Bools, count: int) -> list[int]:
    """The kinds of message take turns, led by the more unsure."""
    table = trained.table
    kinds = sorted(table.kinds, key=lambda kind: -np.count_nonzero(is_unsure & table.of_kind(kind)))
    of_kinds = [_ask(trained, kind, is_open & table.of_kind(kind), count) for kind in kinds]
    return [row for turn in zip_longest(*of_kinds) for row in turn if row is not None][:count]


def _ask(trained: TrainingResult, kind: Kind, is_open: Bools, count: int) -> list[int]:
    table, feature_cache, model = trained.table, trained.feature_cache, trained.models[kind]
    keys = feature_cache.copy_keys
    rows, copies = feature_cache.wordings(is_open)
    is_new = ~np.isin(keys[rows], keys[model.examples])
    rows, copies = rows[is_new], copies[is_new]
    is_spam = table.labels > 0
    value: Floats
    if model.scorer.is_trained and not questions.has_met_little_spam(is_spam[model.examples]):
        value = questions.uncertainty(trained.scores.log_odds[rows], is_spam[model.examples])
    else:
        rows, copies = rows[:_SEARCHED], copies[:_SEARCHED]
        known, examples = feature_cache.take(kind, model.examples[:_SEARCHED])
        taken, candidates = feature_cache.take(kind, rows)
        if model.scorer.is_trained:
            value = questions.uncertainty(trained.scores.log_odds[taken], is_spam[model.examples])
            value = questions.with_novelty(value, examples, candidates)
        else:
            value = questions.cold_start_value(examples, is_spam[known], candidates, training.starter_filter(kind))
        value = value[np.argsort(keys[taken])]

    sizes = copies if model.scorer.is_trained else None
    best = questions.rank(value, sizes, lambda some: feature_cache.sketches(rows[some]), count, len(model.examples))
    # Copies teach nothing new, and come only when all else has been asked.
    in_order = np.append(rows[best], np.flatnonzero(is_open)[: 2 * count])
    return list(dict.fromkeys(in_order.tolist()))[:count]
