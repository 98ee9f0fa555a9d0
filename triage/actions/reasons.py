"""The reasons for a verdict, as a short list that adds up and as one sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from triage.actions.highlights import Form, Highlight, highlights, totals
from triage.actions.wording import cut, listed
from triage.message import Message
from triage.model.explanation import Explanation

SPAM_OR_HAM = ("spam", "ham")
_MOST_NAMED, _LEAST_NAMED_SHARE = 3, 0.25
_LONGEST_QUOTE = 40


class Reason(NamedTuple):
    name: str  # as a row of a list
    clause: str  # as part of a sentence
    weight: float
    term: str | None = None  # the words to look up, unless it is a signal


class Reasons(NamedTuple):
    """The weights of `named`, with `other` and `baseline`, add up to `log_odds`."""

    log_odds: float
    baseline: float
    named: list[Reason]  # the heaviest first
    other: float  # all that is not tinted: marks, filler and weak words
    highlights: list[Highlight]
    corrections: list[Reason]  # those of `named` that overrule the counts, such as a rule
    sides: tuple[str, str] = SPAM_OR_HAM  # what positive and negative weights point to

    def toward(self, sign: int) -> list[Reason]:
        return [reason for reason in self.named if sign * reason.weight > 0]

    def side_of(self, weight: float) -> str:
        return self.sides[weight <= 0]


def reasons_for(
    message: Message, why: Explanation, *, sides: tuple[str, str] = SPAM_OR_HAM, is_new_sender: bool = False
) -> Reasons:
    found = highlights(message, why.words)
    tinted = {one.key: one for one in reversed(found) if one.strength}
    weights = totals(one for one in found if one.strength)
    named = [_name(message, tinted[key], weight, is_new_sender) for key, weight in weights.items()]
    signals = [
        Reason(one.name, one.name[0].lower() + one.name[1:].partition(",")[0], one.weight) for one in why.signals
    ]
    corrections = [reason for reason, signal in zip(signals, why.signals, strict=True) if signal.is_correction]
    other = sum(one.weight for one in found if not one.strength)
    named = sorted([*named, *signals], key=lambda reason: -abs(reason.weight))
    return Reasons(why.log_odds, why.baseline, named, other, found, corrections, sides)


def sentence(reasons: Reasons, *, is_sure: bool) -> str:
    """Say what decided, such as: Spam mostly for “claim your prize” and its sender."""
    said = [f"{correction.name}." for correction in reasons.corrections]
    if said and is_sure:
        return " ".join(said)
    counted = reasons.log_odds - sum(correction.weight for correction in reasons.corrections)
    sign, side = 1 if counted > 0 else -1, reasons.side_of(counted)
    for_it, against = ([one for one in reasons.toward(way) if one not in reasons.corrections] for way in (sign, -sign))
    if not for_it:
        said += [f"Nothing in it stands out, so it leans to {side}."] * bool(against)
    elif is_sure:
        said.append(f"{side[0].upper()}{side[1:]} mostly for {_clauses(for_it, _MOST_NAMED)}.")
    else:
        despite = f", despite {against[0].clause}" if against else ""
        said.append(f"Leans to {side} for {_clauses(for_it, _MOST_NAMED - 1)}{despite}.")
    return " ".join(said)


def _clauses(reasons: Sequence[Reason], most: int) -> str:
    strong = [one for one in reasons if abs(one.weight) >= _LEAST_NAMED_SHARE * abs(reasons[0].weight)]
    return listed(list(dict.fromkeys(reason.clause for reason in strong))[:most])


def _name(message: Message, highlight: Highlight, weight: float, is_new_sender: bool) -> Reason:
    text = highlight.text
    short = cut(text, _LONGEST_QUOTE)
    if highlight.form is Form.SENDER:
        clause = "a sender new to you" if is_new_sender and weight > 0 else "its sender"
        return Reason(f"From {text}", clause, weight, text)
    if highlight.form is Form.LINK:
        is_disguise = any(shown.removeprefix("www.") == highlight.key for shown, _ in message.misleading_links)
        link = f"{'shown as' if is_disguise else 'to'} {highlight.key[-_LONGEST_QUOTE:]}"
        return Reason(f"Link {link}", f"a link {link}", weight, highlight.key)
    clauses = {Form.NUMBER: f"the number {short}", Form.ADDRESS: f"the address {short}"}
    return Reason(text, clauses.get(highlight.form, f"“{short}”"), weight, text)
