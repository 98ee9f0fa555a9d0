"""The words, models, dates and senders that the Insights page shows."""

from typing import NamedTuple

import numpy as np

from triage.actions import browsing
from triage.actions.reports import evaluating
from triage.actions.reports.evaluating import Result
from triage.actions.reports.forecasting import FEWEST_OF_EACH
from triage.engine.core import Engine
from triage.engine.label_table import LabelTable
from triage.engine.snapshot import Snapshot
from triage.message import Kind, Label
from triage.model.arrays import Ints
from triage.model.vocabulary import TellingWord, telling_words
from triage.store.messages import UNDATED

FEWEST_TO_COMPARE = 25
_MOST_READ = 2000
_MOST_PERIODS = 60


class Timeline(NamedTuple):
    edges: Ints  # timestamps, one more than there are periods
    spam: Ints
    others: Ints


def has_enough(table: LabelTable, kind: Kind, fewest: int = FEWEST_OF_EACH) -> bool:
    return min(table.label_counts(kind)) >= fewest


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
