"""`triage explain`"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from triage.actions import explaining
from triage.actions.categories import explaining as categories
from triage.actions.explaining import ExplainedMessage
from triage.actions.highlights import STRENGTHS, Highlight
from triage.actions.reasons import Reasons
from triage.actions.wording import percent, signed
from triage.cli.options import add_json, positive
from triage.cli.printing import inert, json_lines, tell
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.message import Message
from triage.model.explanation import Explanation


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--category", action="store_true", help="explain its category against the runner-up")
    parser.add_argument("id", type=positive, metavar="ID")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        if (explained := explaining.explain_stored(engine, engine.retrain(), options.id)) is None:
            raise TriageError(f"There is no message {options.id}.")
        (_print_category if options.category else _print_verdict)(explained, options.json)


def _print_verdict(about: ExplainedMessage, as_json: bool) -> None:
    why, reasons = about.explanation, about.reasons
    assert why and reasons, "a fresh snapshot explains every message"
    if about.still_needed:
        tell(about.still_needed)
    if as_json:
        json_lines([_as_record(why)])
        return
    label = f"; labelled {about.status.label}" if about.status.label else ""
    outcome = f"{about.status.verdict}, {percent(about.status.probability)} likely to be spam{label}"
    _print_sum(about.message, reasons, (about.lead, about.link_warning), outcome)


def _print_category(about: ExplainedMessage, as_json: bool) -> None:
    if not ((status := about.category_status) and (category := about.category)):
        raise TriageError(categories.NOTHING_LEARNED)
    if as_json:
        names = {"category": category.chosen.name, "runner_up": category.runner_up and category.runner_up.name}
        json_lines([names | _as_record(category.explanation)])
        return
    sentences = categories.note(status), categories.lead(status, category.reasons)
    outcome = f"{' against '.join(category.reasons.sides)}. {categories.headline(status)}"
    _print_sum(about.message, category.reasons, sentences, outcome)


def _as_record(why: Explanation) -> dict[str, object]:
    words = [word._asdict() for word in why.words]
    signals = [{"name": signal.name, "weight": signal.weight} for signal in why.signals]
    return {"log_odds": why.log_odds, "baseline": why.baseline, "words": words, "signals": signals}


def _print_sum(message: Message, reasons: Reasons, sentences: Iterable[str | None], outcome: str) -> None:
    for field, lead in (("sender", "From: "), ("subject", "Subject: "), ("text", "\n")):
        if value := getattr(message, field):
            print(lead + _coloured(value, [one for one in reasons.highlights if one.field == field and one.strength]))
    print("", *map(inert, filter(None, sentences)), sep="\n")
    parts = [(reason.name, reason.weight) for reason in reasons.named]
    for name, weight in [*parts, ("Other words and marks", reasons.other), ("Baseline", reasons.baseline)]:
        print(f"{signed(weight, 2):>8}  {inert(name)}")
    print(f"{signed(reasons.log_odds, 2):>8}  in all: {inert(outcome)}")


def _coloured(text: str, highlights: list[Highlight]) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return inert(text)
    pieces, reached = [], 0
    for one in highlights:
        style = ("31;4" if one.weight > 0 else "36") + (";1" if one.strength == STRENGTHS else "")
        pieces += [inert(text[reached : one.start]), f"\x1b[{style}m{inert(one.text)}\x1b[0m"]
        reached = one.end
    return "".join(pieces) + inert(text[reached:])
