"""Arguments and questions that several subcommands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from triage.message import Label

LABELS = ("spam", "ham", "none")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_yes(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def is_confirmed(options: Namespace, question: str) -> bool:
    return bool(options.yes or (sys.stdin.isatty() and input(f"{question} [y/N] ").lower() in ("y", "yes")))


def label_named(name: str | None) -> Label | None:
    return None if name in (None, "none") else Label(str(name))


def positive(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) < 2**63):
        raise ArgumentTypeError(f"{word!r} is not a whole number from 1 up")
    return int(word)
