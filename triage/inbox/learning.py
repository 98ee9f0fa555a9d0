"""From the stored labels to a judge for each kind of message."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from triage.inbox.library import Library
from triage.inbox.state import State
from triage.message import Kind
from triage.model import starter
from triage.model.arrays import Bools, Floats, Ints
from triage.model.features import Features
from triage.model.judge import Corrections, Judge, Opinions
from triage.model.training import Doubts, Filter, examples_among, train, unlabelled_wanted

MOST_EXAMPLES = 25_000  # of each class and kind, which bounds the time and memory of training
_FEWEST_TO_SUSPECT = 10  # labels of each class


@dataclass(frozen=True)
class Lesson:
    """What the labels of one kind of message teach."""

    judge: Judge
    examples: Ints  # the rows trained on
    doubts: Doubts | None  # about their labels


def teach(kind: Kind, state: State, library: Library) -> Lesson:
    of_kind, is_spam = state.of_kind(kind), state.labels > 0
    labelled = np.flatnonzero(of_kind & (state.labels != 0))
    clicked = labelled[state.is_click[labelled]]
    corrections = Corrections(kind, state.ids[clicked], library.sketches(clicked), state.labels[clicked])
    chosen = choose_examples(labelled, state, library)
    prior = _starter(kind) if uses_starter() and len(chosen) < starter.WASHED_OUT_AT else None
    if len(set(is_spam[chosen])) < 2:
        return Lesson(Judge(starter_filter(kind), None, corrections), chosen, None)

    rows, examples = library.take(kind, chosen)
    unlabelled = unlabelled_sample(kind, state, library, unlabelled_wanted(is_spam[rows]))
    own = train(examples, is_spam[rows], unlabelled)
    helped = train(examples, is_spam[rows], unlabelled, prior.prior(len(rows))) if prior else own
    return Lesson(Judge(helped.filter, own.filter, corrections), rows, own.doubts)


def choose_examples(labelled: Ints, state: State, library: Library) -> Ints:
    """Drop copies. Past the limit, keep the clicks and then the newest."""
    is_spam = state.labels > 0
    clicks_first = labelled[np.argsort(~state.is_click[labelled], kind="stable")]
    rows = examples_among(clicks_first, library.copy_keys, is_spam)
    rows = rows[np.lexsort((-state.catalog.timestamps[rows], ~state.is_click[rows]))]
    return np.concatenate([rows[is_spam[rows] == side][:MOST_EXAMPLES] for side in (False, True)])


def unlabelled_sample(kind: Kind, state: State, library: Library, count: int) -> Features:
    return library.take(kind, library.distinct(state.of_kind(kind) & (state.labels == 0))[:count])[1]


def judge_all(lessons: dict[Kind, Lesson], state: State, library: Library) -> Opinions:
    log_odds: Floats = np.zeros(len(state.ids))
    grounded: Bools = np.zeros(len(state.ids), bool)

    def judge(rows: Ints, features: Features) -> None:
        log_odds[rows], grounded[rows] = lessons[features.kind].judge.opinions(features, state.rules[rows])

    for kind in lessons:
        library.each(kind, judge)
    return Opinions(log_odds, grounded)


def suspects(lessons: dict[Kind, Lesson], state: State, library: Library) -> dict[int, int]:
    """Return the rows whose labels the others contradict, worst first, each with its place in its lesson's doubts.

    Copies share the place of the one that was trained on.
    """
    found: list[tuple[float, int, int]] = []
    keys = library.copy_keys
    for kind, lesson in lessons.items():
        if lesson.doubts and min(state.label_counts(kind)) >= _FEWEST_TO_SUSPECT:
            doubted = lesson.examples[lesson.doubts.rows]
            place_of = {(keys[row], state.labels[row]): place for place, row in enumerate(doubted)}
            labelled = np.flatnonzero(state.of_kind(kind) & (state.labels != 0))
            for row in labelled[np.isin(keys[labelled], keys[doubted])].tolist():
                if (place := place_of.get((keys[row], state.labels[row]))) is not None:
                    found.append((-lesson.doubts.against[place], row, place))
    return {row: place for _, row, place in sorted(found)}


def uses_starter() -> bool:
    return os.environ.get("TRIAGE_STARTER", "").lower() != "off"


def starter_filter(kind: Kind) -> Filter | None:
    return _starter(kind).alone() if uses_starter() else None


@cache
def _starter(kind: Kind) -> starter.Starter:
    return starter.from_bytes((files("triage.resources") / "starter.npz").read_bytes(), kind)
