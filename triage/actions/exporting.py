"""Write sorted messages, or their senders, to a file."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from triage import formats
from triage.actions import browsing
from triage.actions.records import stored_records
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.errors import Cancelled, TriageError
from triage.formats import Exported, ExportRow
from triage.message import Label
from triage.store import rules, sources
from triage.store.bulk import Ids

BLOCK_LIST_SUFFIX = ".txt"


def export(
    engine: Engine,
    snapshot: Snapshot,
    ids: Ids,
    path: Path,
    go_on: Callable[[float], bool] = lambda share: True,
    view_name: str = "",
) -> str:
    """Write some messages, and say what was written and what was left out."""
    exported, noun = write(engine, snapshot, ids, path, go_on), noun_for(path)
    said = [f"Wrote {counted(exported.written, noun)}{view_name and f' ({view_name})'} to {path.name}."]
    if exported.left_out:
        said.append(f"Left out {exported.left_out:,} that this format cannot hold.")
    if noun == "message" and len(others := np.setdiff1d(snapshot.table.ids, ids)):
        said.append(f"Not included: {browsing.breakdown(snapshot, others)}.")
    return " ".join(said)


def noun_for(path: Path) -> str:
    return "sender" if path.suffix.lower() == BLOCK_LIST_SUFFIX else "message"


def write(engine: Engine, snapshot: Snapshot, ids: Ids, path: Path, go_on: Callable[[float], bool]) -> Exported:
    """Write the format that the suffix names."""
    refuse_to_overwrite_input(engine, path)
    if path.suffix.lower() == BLOCK_LIST_SUFFIX:
        return formats.export_senders(path, spam_only_senders(engine, snapshot, ids))

    def rows() -> Iterator[ExportRow]:
        found = stored_records(engine, snapshot, ids, with_raw=path.suffix.lower() == ".mbox")
        for done, (stored, record) in enumerate(found):
            if done % 200 == 0 and not go_on(done / len(ids)):
                raise Cancelled
            yield ExportRow(stored.message, record["label"], record["verdict"], record)

    return formats.export(path, rows())


def spam_only_senders(engine: Engine, snapshot: Snapshot, ids: Ids) -> list[str]:
    """Of the senders of these messages, list those of whom every stored message is spam."""
    every, is_spam = snapshot.table.ids, snapshot.sorted_as > 0
    with engine.database.reading() as connection:
        sender_rules = rules.matcher(connection)
    accused = browsing.senders(engine, every[is_spam & snapshot.table.mask(ids)])
    spam_only = accused.keys() - browsing.senders(engine, every[~is_spam]).keys()
    return sorted(address for address in spam_only if sender_rules.match(address) is not Label.HAM)


def refuse_to_overwrite_input(engine: Engine, path: Path) -> None:
    if not path.exists():
        return
    with engine.database.reading() as connection:
        inputs = [*engine.database.files(), *(Path(source.path) for source in sources.every(connection))]
    target = path.resolve()
    if any(given.is_absolute() and target.is_relative_to(given.resolve()) for given in inputs):
        raise TriageError(
            f"{path} is the database or a file that you imported, and is left as it is. Choose another name."
        )
