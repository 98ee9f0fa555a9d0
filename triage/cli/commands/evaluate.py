"""`triage evaluate`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from triage.actions.reports import evaluating
from triage.actions.reports.evaluating import Result
from triage.cli import reading
from triage.cli.options import add_json
from triage.cli.printing import json_lines
from triage.engine.core import Engine
from triage.errors import TriageError
from triage.formats import Reading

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


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    reading.add_arguments(parser)
    parser.add_argument("--model", default=evaluating.DEFAULT_MODEL, choices=(*evaluating.MODELS, "all"))
    parser.add_argument(
        "path", nargs="?", type=Path, metavar="PATH", help="a labelled file (default: the stored labels)"
    )


def run(options: Namespace) -> bool:
    if options.path:
        try:
            labelled = evaluating.file_sample(Reading(options.path, reading.columns(options)))
        except TriageError as error:
            reading.report_error(error)
            return True
    else:
        with Engine(options.db, create=False) as engine:
            kinds = engine.snapshot().table.kinds
            labelled = [message for kind in kinds for message in evaluating.stored_sample(engine, kind)]
    models = evaluating.MODELS if options.model == "all" else [options.model]
    _print(evaluating.evaluate(labelled, models), options.json)
    return False


def _print(found: Sequence[Result], as_json: bool) -> None:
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
