"""`triage explain`"""

import os
import sys
from argparse import ArgumentParser, Namespace

from triage.actions import explaining
from triage.actions.explaining import ExplainedMessage
from triage.actions.wording import percent, signed
from triage.cli.options import add_json, positive
from triage.cli.printing import inert, json_lines, tell
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.model.explanation import Word

_TINTED, _STRONG, _LISTED = 0.05, 0.5, 8


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("id", type=positive, metavar="ID")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        if (explained := explaining.explain_stored(engine, engine.retrain(), options.id)) is None:
            raise TriageError(f"There is no message {options.id}.")
        _print(explained, options.json)


def _print(about: ExplainedMessage, as_json: bool) -> None:
    why = about.explanation
    assert why, "a fresh snapshot explains every message"
    if about.still_needed:
        tell(about.still_needed)
    if as_json:
        words = [word._asdict() for word in why.words]
        signals = [{"name": signal.name, "weight": signal.weight} for signal in why.signals]
        json_lines([{"log_odds": why.log_odds, "baseline": why.baseline, "words": words, "signals": signals}])
        return
    for field, lead in (("sender", "From: "), ("subject", "Subject: "), ("text", "\n")):
        if value := getattr(about.message, field):
            print(lead + _coloured(value, [word for word in why.words if word.field == field]))
    ranked = why.by_word()
    strongest = [(word, weight) for word, weight in ranked[:_LISTED] if weight > 0]
    strongest += [(word, weight) for word, weight in ranked[-_LISTED:] if weight < 0]
    parts = [(f'"{word[:60]}"', weight) for word, weight in strongest]
    if len(ranked) > len(strongest):
        rest = sum(weight for _, weight in ranked) - sum(weight for _, weight in strongest)
        parts.append((f"{len(ranked) - len(strongest):,} other words", rest))
    print()
    for name, weight in [*parts, *((signal.name, signal.weight) for signal in why.signals), ("Baseline", why.baseline)]:
        print(f"{signed(weight, 2):>8}  {inert(name)}")
    label = f"; labelled {about.status.label}" if about.status.label else ""
    chance = percent(about.status.probability)
    print(f"{signed(why.log_odds, 2):>8}  in all: {about.status.verdict}, {chance} likely to be spam{label}")


def _coloured(text: str, words: list[Word]) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return inert(text)
    pieces, reached = [], 0
    for word in words:
        if abs(word.weight) >= _TINTED:
            style = ("31;4" if word.weight > 0 else "36") + (";1" if abs(word.weight) >= _STRONG else "")
            pieces += [inert(text[reached : word.start]), f"\x1b[{style}m{inert(word.text)}\x1b[0m"]
            reached = word.end
    return "".join(pieces) + inert(text[reached:])
