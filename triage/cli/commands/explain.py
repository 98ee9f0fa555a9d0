"""`triage explain`"""

import os
import sys
from argparse import ArgumentParser, Namespace

from triage.actions import explaining
from triage.actions.explaining import ExplainedMessage
from triage.actions.highlights import STRENGTHS, Highlight
from triage.actions.wording import percent, signed
from triage.cli.options import add_json, positive
from triage.cli.printing import inert, json_lines, tell
from triage.engine.core import Engine
from triage.errors import TriageError


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("id", type=positive, metavar="ID")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        if (explained := explaining.explain_stored(engine, engine.retrain(), options.id)) is None:
            raise TriageError(f"There is no message {options.id}.")
        _print(explained, options.json)


def _print(about: ExplainedMessage, as_json: bool) -> None:
    why, reasons = about.explanation, about.reasons
    assert why and reasons, "a fresh snapshot explains every message"
    if about.still_needed:
        tell(about.still_needed)
    if as_json:
        words = [word._asdict() for word in why.words]
        signals = [{"name": signal.name, "weight": signal.weight} for signal in why.signals]
        json_lines([{"log_odds": why.log_odds, "baseline": why.baseline, "words": words, "signals": signals}])
        return
    for field, lead in (("sender", "From: "), ("subject", "Subject: "), ("text", "\n")):
        if value := getattr(about.message, field):
            print(lead + _coloured(value, [one for one in reasons.highlights if one.field == field and one.strength]))
    print("", *map(inert, filter(None, (about.lead, about.link_warning))), sep="\n")
    parts = [(reason.name, reason.weight) for reason in reasons.named]
    for name, weight in [*parts, ("Other words and marks", reasons.other), ("Baseline", why.baseline)]:
        print(f"{signed(weight, 2):>8}  {inert(name)}")
    label = f"; labelled {about.status.label}" if about.status.label else ""
    chance = percent(about.status.probability)
    print(f"{signed(why.log_odds, 2):>8}  in all: {about.status.verdict}, {chance} likely to be spam{label}")


def _coloured(text: str, highlights: list[Highlight]) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return inert(text)
    pieces, reached = [], 0
    for one in highlights:
        style = ("31;4" if one.weight > 0 else "36") + (";1" if one.strength == STRENGTHS else "")
        pieces += [inert(text[reached : one.start]), f"\x1b[{style}m{inert(one.text)}\x1b[0m"]
        reached = one.end
    return "".join(pieces) + inert(text[reached:])
