"""Measure the filter and the textbook models on labelled messages that they were not trained on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from triage import formats
from triage.actions import browsing
from triage.actions.wording import stop_words
from triage.engine.batches import as_imported
from triage.engine.core import Engine
from triage.engine.label_table import LABEL_OF
from triage.errors import TriageError
from triage.formats import Entry, Problem, Skipped
from triage.message import Kind, Label, Message
from triage.model import evaluation, textbook
from triage.model.arrays import Floats
from triage.model.evaluation import FOLDS, Report
from triage.model.features import extract

DEFAULT_MODEL = "default"
MODELS = (DEFAULT_MODEL, *map(str, textbook.Model))
MOST_MESSAGES = 20_000  # of each kind
_LONGEST_TEXT = 20_000


class Result(NamedTuple):
    kind: Kind
    model: str
    trained_on: int
    held_out: int
    report: Report


class TooFewLabels(TriageError):
    def __init__(self) -> None:
        super().__init__(f"Too few labels to measure: it takes {FOLDS} different spam and {FOLDS} ham of one kind.")


def stored_sample(engine: Engine, kind: Kind, most: int = MOST_MESSAGES) -> list[Message]:
    """Return labelled messages, each with its label as `imported_label`. Past the limit they are drawn at random."""
    table = engine.snapshot().table
    rows = np.flatnonzero(table.of_kind(kind) & (table.labels != 0))
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:most])
    labels = dict(zip(table.ids[rows].tolist(), table.labels[rows].tolist(), strict=True))
    stored = browsing.load(engine, table.ids[rows], with_raw=kind is Kind.EMAIL)
    return [_light(as_imported(one.message))._replace(imported_label=LABEL_OF[labels[one.id]]) for one in stored]


def file_sample(entries: Iterable[Entry]) -> list[Message]:
    """Return the labelled messages of a file. Past the limit they are drawn at random."""
    sample: list[Message] = []
    random, seen = np.random.default_rng(0), 0
    for entry in entries:
        if isinstance(entry, Problem):
            raise TriageError(entry.text)
        if (
            not isinstance(entry, Skipped)
            and (message := formats.decode(entry)).imported_label
            and not message.left_out
        ):
            seen += 1
            index = len(sample) if seen <= MOST_MESSAGES else int(random.integers(seen))
            if index < MOST_MESSAGES:
                sample[index : index + 1] = [_light(message)]
    return sample


def evaluate(labelled: Sequence[Message], models: Sequence[str]) -> list[Result]:
    """Measure each kind that has enough labels, on one stratified 80/20 split that all the models share."""
    results = [result for kind in Kind for result in _evaluate([m for m in labelled if m.kind is kind], kind, models)]
    if not results:
        raise TooFewLabels
    return results


def _evaluate(messages: list[Message], kind: Kind, models: Sequence[str]) -> list[Result]:
    from triage.model.textbook.pipeline import Classic  # nltk is slow to import

    features, is_spam = (
        extract(messages, kind),
        np.array([message.imported_label is Label.SPAM for message in messages], bool),
    )
    if not evaluation.can_split(features.copy_keys, is_spam):
        return []
    held_out = evaluation.folds(features.copy_keys, is_spam) == FOLDS // 2
    known, asked = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    classic = Classic([messages[row] for row in known], is_spam[known], [messages[row] for row in asked], stop_words())

    def log_odds(model: str) -> Floats:
        if model == DEFAULT_MODEL:
            return evaluation.held_out_log_odds(features, is_spam, known, asked)
        return classic.log_odds(textbook.Model(model))

    reports = {model: evaluation.report(log_odds(model), is_spam[asked]) for model in models}
    return [Result(kind, model, len(known), len(asked), report) for model, report in reports.items()]


def _light(message: Message) -> Message:
    text = message.text
    if len(text) > _LONGEST_TEXT:
        text = text[: _LONGEST_TEXT // 2] + text[-_LONGEST_TEXT // 2 :]
    return message._replace(raw=None, html="", text=text)
