"""Output for a person, or as JSON lines. Message text never reaches a terminal as control codes."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice

import orjson

from triage.actions.explaining import ExplainedMessage
from triage.actions.importing import Summary
from triage.actions.records import Record
from triage.actions.reports.evaluating import Result
from triage.actions.wording import percent, signed
from triage.model.explanation import Word

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_C1_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")
_TINTED, _STRONG, _LISTED = 0.05, 0.5, 8
_FIGURES = {
    "spam_caught": "spam called spam",
    "spam_missed": "spam called ham",
    "ham_lost": "ham called spam",
    "ham_kept": "ham called ham",
    "f1": "F1",
    "mcc": "MCC",
    "auc": "AUC",
    "always_ham_accuracy": "always-ham accuracy",
}


def inert(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def tell(text: str) -> None:
    print(inert(text), file=sys.stderr)


def progress(share: float, summary: Summary) -> bool:
    if sys.stderr.isatty():
        print(
            f"\r{share:4.0%}  {summary.added + summary.already_there:,} messages", end="", file=sys.stderr, flush=True
        )
    return True


def end_progress() -> None:
    if sys.stderr.isatty():
        print("\r" + " " * 40 + "\r", end="", file=sys.stderr)


def json_lines(values: Iterable[Mapping[str, object]]) -> None:
    lines = (orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE) for value in values)
    while some := b"".join(islice(lines, 100)):
        # JSON lets these controls through, and some terminals obey them.
        sys.stdout.buffer.write(_C1_CONTROL.sub(lambda found: b"\\u%04x" % found[0][1], some))


def records(found: Iterable[Record], as_json: bool) -> None:
    if as_json:
        json_lines(found)
        return
    width = shutil.get_terminal_size((160, 0)).columns
    for record in found:
        status = f"{record['label']} (label)" if record["label"] else record["verdict"]
        parts = filter(None, (record["sender"], record["subject"], record["text"][: 2 * width]))
        number = record["position"] if record["id"] is None else record["id"]
        said = " ".join(" | ".join(parts).split())
        print(inert(f"{number:>7}  {status:12} {percent(record['probability']):>6}  {said}")[:width])


def table(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        json_lines(rows)
    else:
        for row in rows:
            print("\t".join(inert(" ".join(str(value).split())) for value in row.values()))


def explanation(about: ExplainedMessage, as_json: bool) -> None:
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


def results(found: Sequence[Result], as_json: bool) -> None:
    if as_json:
        json_lines(dict(zip(Result._fields, about, strict=False)) | report._asdict() for *about, report in found)
        return
    for kind, grouped in groupby(found, lambda result: result.kind):
        models = list(grouped)
        print(f"{kind}: trained on {models[0].trained_on:,} messages, judged {models[0].held_out:,} others\n")
        print(" " * 20 + "".join(f"{result.model:>13}" for result in models))
        for figure in models[0].report._fields:
            values = (getattr(result.report, figure) for result in models)
            cells = (f"{value:13,}" if isinstance(value, int) else f"{value:13.4f}" for value in values)
            print(f"{_FIGURES.get(figure, figure):20}" + "".join(cells))
        print()
