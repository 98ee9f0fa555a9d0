"""Why a message is in its category, and not in the next likeliest."""

from typing import NamedTuple

import numpy as np

from triage.actions.reasons import Reasons, reasons_for, sentence
from triage.actions.wording import percent
from triage.engine.categories.snapshot import Basis, CategorySnapshot, CategoryStatus
from triage.engine.categories.table import Category
from triage.message import Message
from triage.model.categories.calibration import softmax
from triage.model.categories.classifier import NO_CATEGORY
from triage.model.categories.explanation import explain
from triage.model.explanation import Explanation
from triage.model.features import extract

NO_CATEGORY_NAME = "no category"
NOTHING_LEARNED = "File a message of this kind under each of two categories, and Triage will start to guess."
_NOTES = {
    Basis.RULE: "Your rule for its sender decides, whatever its words say.",
    Basis.UNFAMILIAR: "It is unlike what you have filed so far, so it is left unsorted.",
    Basis.WEAK_GUESS: "The guess is too weak, so it is left unsorted.",
    Basis.SPAM: "It is spam, so it is kept out of your categories.",
}


class ExplainedCategory(NamedTuple):
    """Positive weights speak for `chosen`: the message's category, or else the likeliest."""

    chosen: Category
    runner_up: Category | None  # None stands for the messages that the user filed under no category
    explanation: Explanation
    reasons: Reasons
    likeliest: list[tuple[Category, float]]  # every category that has examples, with its probability


def explain_category(snapshot: CategorySnapshot, message_id: int, message: Message) -> ExplainedCategory | None:
    """Return None while nothing has been learned about messages of its kind."""
    model, status = snapshot.result and snapshot.result.models.get(message.kind), snapshot.status_of(message_id)
    if not (model and status):
        return None
    classifier, features = model.classifier, extract([message], message.kind)
    logits, category_ids = classifier.logits(features), classifier.categories.tolist()
    probabilities = softmax(logits)[0].tolist()
    ranked = [one for one in np.argsort(-logits[0]).tolist() if category_ids[one] in {NO_CATEGORY, *snapshot.by_id}]
    named = {number: category for number in ranked if (category := snapshot.by_id.get(category_ids[number]))}
    if len(named) < 2:  # one has been removed since the last training
        return None
    chosen = next((number for number, category in named.items() if category == status.sorted_into), next(iter(named)))
    other = next(number for number in ranked if number != chosen)
    why, runner_up = explain(classifier, message, features, chosen, other), named.get(other)
    reasons = reasons_for(message, why, sides=(named[chosen].name, runner_up.name if runner_up else NO_CATEGORY_NAME))
    likeliest = [(category, probabilities[number]) for number, category in named.items()]
    return ExplainedCategory(named[chosen], runner_up, why, reasons, likeliest)


def headline(status: CategoryStatus) -> str:
    name = status.sorted_into.name if status.sorted_into else NO_CATEGORY_NAME
    if status.basis in (Basis.USER, Basis.IMPORT):
        return f"Filed under {name}" + (" by you" if status.basis is Basis.USER else " on import")
    if status.basis is Basis.RULE:
        return f"{name}, by your rule"
    return f"{name}, {percent(status.probability or 0)} likely" if status.sorted_into else "Unsorted"


def note(status: CategoryStatus) -> str | None:
    return _NOTES.get(status.basis)


def lead(status: CategoryStatus, reasons: Reasons) -> str:
    """One sentence on what speaks for the category."""
    is_chosen = status.sorted_into is not None and status.sorted_into.name == reasons.side_of(reasons.log_odds)
    return sentence(reasons, is_sure=is_chosen)
