"""The figures behind the Insights page. No message is ever scored by a model that was trained on it."""

from typing import NamedTuple

import numpy as np

from triage.actions import browsing
from triage.actions.reports import evaluating
from triage.actions.reports.evaluating import Result
from triage.engine import training
from triage.engine.core import Engine
from triage.engine.feature_cache import FeatureCache
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import Snapshot
from triage.errors import Cancelled
from triage.message import Kind, Label
from triage.model import evaluation
from triage.model.arrays import Bools, Floats, Ints
from triage.model.evaluation import FOLDS
from triage.model.scorer import Cutoffs, Scores
from triage.model.training import unlabelled_wanted
from triage.model.vocabulary import TellingWord, telling_words
from triage.store.bulk import Ids
from triage.store.messages import UNDATED

FEWEST_OF_EACH = 15
FEWEST_TO_COMPARE = 25
_MOST_SCORED, _MOST_READ = 6000, 3000
_MOST_PERIODS = 60


class HeldOut(NamedTuple):
    """Labelled messages, each scored by a filter trained on the other four fifths."""

    ids: Ids
    is_spam: Bools
    log_odds: Floats
    curve: list[tuple[int, float]]  # labels learned from, and the share then judged wrong

    def cells(self, cutoffs: Cutoffs) -> dict[tuple[Label, int], Ids]:
        """Return the ids for each label and sign of the verdict."""
        verdicts = Scores(self.log_odds, np.ones(len(self.ids), bool)).verdicts(cutoffs)
        sides = {Label.SPAM: self.is_spam, Label.HAM: ~self.is_spam}
        return {
            (label, sign): self.ids[side & (verdicts == sign)] for label, side in sides.items() for sign in (1, 0, -1)
        }

    def consequences(self, cutoffs: Cutoffs) -> str:
        count = {cell: len(ids) for cell, ids in self.cells(cutoffs).items()}
        lost, caught, ham = count[Label.HAM, 1], count[Label.SPAM, 1], int(np.sum(~self.is_spam))
        if lost:
            said = f"About 1 good message in {float(f'{ham / lost:.2g}'):,.0f} would be called spam"
        else:
            said = f"None of these {ham:,} good messages would be called spam"
        if caught + lost:
            said += f"; of those called spam, {100 * caught // (caught + lost)}% really are"
        unsure = (count[Label.SPAM, 0] + count[Label.HAM, 0]) / len(self.ids)
        return f"{said}. {caught / np.sum(self.is_spam):.0%} of spam is caught, and {unsure:.0%} of all is left unsure."


class Timeline(NamedTuple):
    edges: Ints  # timestamps, one more than there are periods
    spam: Ints
    others: Ints


def has_enough(table: LabelTable, kind: Kind, fewest: int = FEWEST_OF_EACH) -> bool:
    return min(table.label_counts(kind)) >= fewest


def held_out(engine: Engine, kind: Kind) -> HeldOut | None:
    def measure(table: LabelTable, feature_cache: FeatureCache) -> HeldOut | None:
        labelled = np.flatnonzero(table.of_kind(kind) & (table.labels != 0))
        rows, features = feature_cache.take(kind, np.random.default_rng(0).permutation(labelled)[:_MOST_SCORED])
        is_spam = table.labels[rows] > 0
        if not (has_enough(table, kind) and evaluation.can_split(features.copy_keys, is_spam)):
            return None
        unlabelled = training.sample_mailbox(kind, table, feature_cache, unlabelled_wanted(is_spam)).features
        folds = evaluation.folds(features.copy_keys, is_spam)

        def cross_validate(share: float) -> tuple[int, Floats]:
            log_odds, learned = np.zeros(len(rows)), 0
            for fold in range(FOLDS):
                if engine.closing.is_set():
                    raise Cancelled
                others, asked = np.random.default_rng(fold).permutation(np.flatnonzero(folds != fold)), folds == fold
                sides = (others[is_spam[others] == side] for side in (False, True))
                known = np.concatenate([side[: max(round(share * len(side)), 1)] for side in sides])
                log_odds[asked] = evaluation.held_out_log_odds(
                    features, is_spam, known, np.flatnonzero(asked), unlabelled
                )
                learned += len(known)
            return learned // FOLDS, log_odds

        trials = [cross_validate(share) for share in (1 / 81, 1 / 27, 1 / 9, 1 / 3, 1) if share * len(rows) >= 8]
        curve = [(learned, float(np.mean((log_odds > 0) != is_spam))) for learned, log_odds in trials]
        return HeldOut(table.ids[rows], is_spam, trials[-1][1], curve)

    return engine.with_features(measure)


def words_and_comparison(engine: Engine, snapshot: Snapshot, kind: Kind) -> tuple[list[TellingWord], list[Result]]:
    """Return the most telling words, and our model's report beside the textbook ones."""
    if not has_enough(snapshot.table, kind):
        return [], []
    sample = evaluating.stored_sample(engine, kind, _MOST_READ)
    words = telling_words(sample, np.array([message.imported_label is Label.SPAM for message in sample], bool), 8)
    try:
        enough = has_enough(snapshot.table, kind, FEWEST_TO_COMPARE)
        return words, evaluating.evaluate(sample, evaluating.MODELS) if enough else []
    except evaluating.TooFewLabels:
        return words, []


def timeline(snapshot: Snapshot, kind: Kind) -> Timeline | None:
    times = snapshot.table.catalog.timestamps
    dated = snapshot.table.of_kind(kind) & (times != UNDATED)
    is_spam = snapshot.sorted_as > 0
    if not np.any(dated & is_spam):
        return None
    # Spam lies about its date, and one message from 1970 would flatten the picture.
    early, late = np.quantile(times[dated], [0.02, 0.98])
    believable = times[dated & (np.abs(times - (early + late) / 2) <= late - early + 1)]
    if not len(believable):
        return None
    day = 86_400
    first, days = believable.min() // day, believable.max() // day - believable.min() // day + 1
    step = -(-days // _MOST_PERIODS)
    edges = np.arange(first, first + days + step, step) * day
    return Timeline(edges, *(np.histogram(times[dated & side], edges)[0] for side in (is_spam, ~is_spam)))


def top_senders(engine: Engine, snapshot: Snapshot, kind: Kind) -> list[tuple[str, int]]:
    spam = snapshot.table.ids[snapshot.table.of_kind(kind) & (snapshot.sorted_as > 0)]
    return sorted(browsing.senders(engine, spam).items(), key=lambda sender: (-sender[1], sender[0]))[:8]
