"""`triage next`"""

from argparse import ArgumentParser, Namespace

from triage.actions.categories import questions as category_questions
from triage.actions.review import questions
from triage.cli import selection
from triage.cli.options import add_json, positive
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--categories", action="store_true", help="those whose categories would teach the most")
    parser.add_argument("-n", type=positive, default=10, help="how many (default: 10)")


def run(options: Namespace) -> None:
    with Engine(options.db, create=False) as engine:
        trained = engine.train()
        snapshot = Snapshot(trained.table, trained)
        if options.categories:
            ids = category_questions.next_questions(snapshot, options.n)
        else:
            ids = questions.next_questions(trained, options.n)
        selection.show(engine, snapshot, ids, options.json)
