"""What may be typed after `triage`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

_SUMMARIES = {
    "import": "store the messages of files and folders",
    "list": "print the stored messages",
    "next": "print the messages whose labels would teach the most",
    "label": "label messages, as a click does",
    "classify": "judge files without storing them",
    "explain": "show the words and the sum behind a score",
    "suspects": "print the labels that look wrong, worst first",
    "rules": "list, add or remove rules about senders",
    "evaluate": "measure accuracy on held-out labels",
    "export": "write messages to .mbox, .csv or .jsonl, or a block list to .txt",
    "sources": "list or remove what was imported",
    "backup": "copy the database",
}
_LABELS = ("spam", "ham", "none")
_VIEWS = ("spam", "ham", "unsure")


def parse(words: Sequence[str]) -> argparse.Namespace:
    # `--db DB list` is taken as `list --db DB`, and not as a file to open in the window.
    lead = 2 if words[:1] == ["--db"] else 1 if words and words[0].startswith("--db=") else 0
    if len(words) > lead and words[lead] in _SUMMARIES:
        parser = _command_parser(words[lead])
        options = parser.parse_intermixed_args([*words[:lead], *words[lead + 1 :]])
        if options.command == "rules" and bool(options.label) != bool(options.sender):
            parser.error("give a label and a sender, or neither")
        return options
    listed = "\n".join(f"  {name:10}{summary}" for name, summary in _SUMMARIES.items())
    parser = _parser("triage", None, "Sort email and SMS into spam and ham. With no command, open the window.")
    parser.epilog = f"commands (see triage COMMAND --help):\n{listed}"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="files to offer for import")
    options = parser.parse_args(words)
    for path in options.files:
        if not path.exists():
            parser.error(f"{str(path)!r} is neither a command nor a file")
    return options


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"triage {version('triage')}")
        parser.exit()


def _parser(prog: str, command: str | None, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog, description=description)
    parser.add_argument("--db", type=Path, help="the database (default: in your data folder)")
    parser.set_defaults(command=command)
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = _parser(f"triage {command}", command, _SUMMARIES[command])
    add = parser.add_argument
    if command not in ("import", "label", "export", "backup"):
        add("--json", action="store_true", help="print one JSON object a line")
    if command in ("list", "export"):
        add("--only", choices=_VIEWS, help="by the label where there is one, else by the verdict")
        add("--search", default="", metavar="TEXT", help="only messages that hold all these words")
    if command in ("import", "classify", "evaluate"):
        add("--columns", type=_columns, metavar="text=N,...", help="a table's text, label, sender and date, from 1")
        add("--dates", choices=("day-first", "month-first"), help="how to read 01/02/2024 in a table")
    match command:
        case "import":
            add("--as", dest="label", choices=_LABELS, help="label them all so, whatever their marks")
            add("--rest", choices=("ham",), help="label those that have no mark")
            add("paths", nargs="+", type=Path, metavar="PATH")
        case "next":
            add("-n", type=_positive, default=10, help="how many (default: 10)")
        case "label":
            add("label", choices=_LABELS)
            add("--confirm", action="store_true", help="never list these among the suspects")
            add("ids", nargs="+", type=_positive, metavar="ID")
        case "classify":
            add("paths", nargs="+", metavar="PATH", help="- is standard input")
        case "explain":
            add("id", type=_positive, metavar="ID")
        case "rules":
            add("label", nargs="?", choices=_LABELS, help="none removes the rule")
            add("sender", nargs="?", metavar="SENDER")
        case "evaluate":
            add("--model", default="default", choices=("default", "multinomial", "bernoulli", "gaussian", "all"))
            add("path", nargs="?", type=Path, metavar="PATH", help="a labelled file (default: the stored labels)")
        case "export" | "backup":
            add("out", type=Path, metavar="OUT")
        case "sources":
            add("--remove", type=_positive, metavar="ID", help="remove a source, with what it taught")
            add("--yes", action="store_true", help="do not ask first")
    return parser


def _positive(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) < 2**63):
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from 1 up")
    return int(word)


def _columns(word: str) -> dict[str, int]:
    picks = {name.strip(): number.strip() for name, _, number in (part.partition("=") for part in word.split(","))}
    if "text" not in picks or picks.keys() - {"text", "label", "sender", "date"}:
        raise argparse.ArgumentTypeError("write it like text=3,label=1,sender=2,date=4; only text is needed")
    return {name: _positive(number) - 1 for name, number in picks.items()}
