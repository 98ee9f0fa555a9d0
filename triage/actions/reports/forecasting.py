"""What the cut-offs would do to the whole mailbox, and how much the labels have helped."""

from typing import NamedTuple

import numpy as np

from triage.engine import training
from triage.engine.core import Engine
from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LabelTable
from triage.errors import Cancelled
from triage.message import Kind, Label
from triage.model.arrays import Bools, Floats, Ints
from triage.model.forecast import Forecast, Share
from triage.model.scorer import Cutoffs, Scores
from triage.model.self_training import unlabelled_wanted
from triage.model.training import MOST_REWEIGHTED_WHOLE, Trained, train
from triage.store.bulk import Ids

FEWEST_OF_EACH = 15
_CURVE_SHARES = 1 / 81, 1 / 27, 1 / 9, 1 / 3
_FEWEST_ON_CURVE = 8


class Estimates(NamedTuple):
    # Labelled messages, each scored with its own label left out.
    ids: Ids
    is_spam: Bools
    log_odds: Floats
    mailbox: Forecast
    curve: list[tuple[int, Share]]  # labels learned from, and the share of the mailbox that then leans wrong

    def cells(self, cutoffs: Cutoffs) -> dict[tuple[Label, int], Ids]:
        """Return the ids for each label and sign of the verdict."""
        verdicts = Scores(self.log_odds, np.ones(len(self.ids), bool)).verdicts(cutoffs)
        sides = {Label.SPAM: self.is_spam, Label.HAM: ~self.is_spam}
        return {
            (label, sign): self.ids[side & (verdicts == sign)] for label, side in sides.items() for sign in (1, 0, -1)
        }

    def consequences(self, cutoffs: Cutoffs) -> str:
        lost, caught, unsure = self.mailbox.outcome(cutoffs)
        estimate, low, high = (round(1000 * share) for share in lost)
        how_many = f"about {estimate}" if estimate else "fewer than 1"
        return (
            f"Of 1,000 good messages, {how_many} would be called spam ({low} to {max(high, 1)}). "
            f"About {caught.estimate:.0%} of spam would be caught ({caught.low:.0%} to {caught.high:.0%}), "
            f"and {unsure:.0%} of all messages left unsure."
        )


def estimates(engine: Engine, kind: Kind) -> Estimates | None:
    """Return None if there are too few different labelled messages."""

    def estimate(table: LabelTable, feature_cache: FeatureCache) -> Estimates | None:
        is_labelled, is_open = (table.of_kind(kind) & side for side in (table.labels != 0, table.labels == 0))
        chosen = training.choose_examples(np.flatnonzero(is_labelled), table, feature_cache)
        rows, examples = feature_cache.take(kind, np.random.default_rng(0).permutation(chosen)[:MOST_REWEIGHTED_WHOLE])
        is_spam, is_imported = table.labels[rows] > 0, ~table.is_user_label[rows]
        if np.bincount(is_spam, minlength=2).min() < FEWEST_OF_EACH:
            return None
        sample, copies = training.sample_mailbox(kind, table, feature_cache, unlabelled_wanted(is_spam))

        def learn(known: Ints) -> Trained:
            if engine.closing.is_set():
                raise Cancelled
            starter = training.starter_filter(kind)
            return train(examples.take(known), is_spam[known], sample, is_imported=is_imported[known], starter=starter)

        full = learn(np.arange(len(rows)))
        copy_rows, originals = _copies_of(rows, table, feature_cache, is_labelled)
        stands_for = np.bincount(originals) * is_labelled.sum() / len(originals)
        labelled = Forecast.of_labelled(full.left_out, is_spam, full.reliability, stands_for)
        sampled = Forecast.of_unlabelled(full.unlabelled_log_odds, copies * is_open.sum() / max(copies.sum(), 1))
        reference, curve = labelled.joined(sampled), []
        for known in _subsets(is_spam):
            fewer = learn(known)
            log_odds = fewer.filter.log_odds(examples)
            log_odds[known] = fewer.left_out
            judged = reference._replace(log_odds=np.append(log_odds, fewer.unlabelled_log_odds))
            curve.append((len(known), judged.errors()))
        # The unlabelled messages count as the window shows them, corrections included.
        shown = engine.train()
        open_rows = shown.table.rows(table.ids[is_open])
        mailbox = labelled.joined(Forecast.of_unlabelled(shown.scores.log_odds[open_rows]))
        curve.append((len(rows), mailbox.errors()))
        return Estimates(table.ids[copy_rows], is_spam[originals], full.left_out[originals], mailbox, curve)

    return engine.with_features(estimate)


def _copies_of(examples: Ints, table: LabelTable, feature_cache: FeatureCache, among: Bools) -> tuple[Ints, Ints]:
    """Return the rows that have the wording and the label of an example, and that example's index."""
    keys = feature_cache.copy_keys ^ (table.labels > 0)
    rows, order = np.flatnonzero(among & np.isin(keys, keys[examples])), np.argsort(keys[examples])
    return rows, order[keys[examples].searchsorted(keys[rows], sorter=order)]


def _subsets(is_spam: Bools) -> list[Ints]:
    """Return ever larger random parts of the examples, each with its share of both classes."""
    shuffled = np.random.default_rng(0).permutation(len(is_spam))
    sides = [shuffled[is_spam[shuffled] == side] for side in (False, True)]
    shares = [share for share in _CURVE_SHARES if share * len(is_spam) >= _FEWEST_ON_CURVE]
    return [np.concatenate([side[: max(round(share * len(side)), 1)] for side in sides]) for share in shares]
