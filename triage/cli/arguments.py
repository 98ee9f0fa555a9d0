"""What may be typed after `triage`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from triage.cli import commands
from triage.cli.commands import SUMMARIES


def parse(words: Sequence[str]) -> argparse.Namespace:
    # `--db DB list` is taken as `list --db DB`, and not as a file to open in the window.
    lead = 2 if words[:1] == ["--db"] else 1 if words and words[0].startswith("--db=") else 0
    if len(words) > lead and words[lead] in SUMMARIES:
        command = words[lead]
        parser = _parser(f"triage {command}", command, SUMMARIES[command])
        commands.load(command).add_arguments(parser)
        return parser.parse_intermixed_args([*words[:lead], *words[lead + 1 :]])
    listed = "\n".join(f"  {name:12}{summary}" for name, summary in SUMMARIES.items())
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
    parser.set_defaults(command=command, usage_error=parser.error)
    return parser
