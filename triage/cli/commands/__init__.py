"""The subcommands, a module each. Only the one that is run gets imported."""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from keyword import iskeyword
from typing import Protocol, cast

SUMMARIES = {
    "import": "store the messages of files and folders",
    "list": "print the stored messages",
    "next": "print the messages whose labels would teach the most",
    "label": "label messages, as a key does",
    "classify": "judge files without storing them",
    "explain": "show the words and the sum behind a score",
    "suspects": "print the labels that look wrong, worst first",
    "rules": "list, add or remove rules about senders",
    "categories": "list your own categories, after adding or changing one",
    "categorize": "file messages under a category, as a key does",
    "evaluate": "measure accuracy on held-out labels",
    "export": "write messages to .mbox, .csv or .jsonl, or a block list to .txt",
    "accounts": "list, add, change or remove mail accounts",
    "sync": "fetch new mail, and read changed files again",
    "tidy": "move spam to Junk and rescued mail back, or undo that",
    "watch": "keep syncing, and with --tidy move new spam",
    "sources": "list or remove what was imported",
    "backup": "copy the database",
    "restore": "put a backup in the database's place, and keep the replaced one aside",
}


class Command(Protocol):
    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def run(self, options: Namespace) -> bool | None:
        """Return true if something failed. For wrong usage, call `options.usage_error`."""


def load(name: str) -> Command:
    return cast(Command, import_module(f"{__name__}.{name}{'_' * iskeyword(name)}"))
