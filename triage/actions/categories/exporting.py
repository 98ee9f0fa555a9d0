"""Write each category to a file of its own."""

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from triage.actions import exporting
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.errors import TriageError
from triage.store.bulk import Ids

_LONGEST_STEM = 50  # characters, each of which may take four of a file name's 255 bytes
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def export_each(
    engine: Engine, snapshot: Snapshot, ids: Ids, folder: Path, go_on: Callable[[float], bool] = lambda share: True
) -> str:
    """Write a mailbox for each category of mail, and a spreadsheet for each that holds texts. No file is replaced."""
    table, categories, chosen = snapshot.table, snapshot.categories, snapshot.table.mask(ids)
    groups = {
        one.name: members for one in categories.by_id.values() if (members := categories.members(one.id) & chosen).any()
    }
    if not groups:
        raise TriageError("None of these messages is in a category.")
    exporting.refuse_to_overwrite_input(engine, folder)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise TriageError(f"The folder {folder} cannot be made: {error.strerror}.") from error

    def report(done: int, share: float) -> bool:
        return go_on((done + share) / len(groups))

    written = 0
    for done, (name, members) in enumerate(groups.items()):
        path = _free_path(folder, name, ".mbox" if table.catalog.is_email[members].all() else ".csv")
        written += exporting.write(engine, snapshot, table.ids[members], path, partial(report, done)).written
    said = f"Wrote {counted(written, 'message')} to {counted(len(groups), 'file')} in {folder.name or folder}."
    return said + (f" Not included: {len(ids) - written:,} with no category." if len(ids) > written else "")


def _free_path(folder: Path, name: str, suffix: str) -> Path:
    stem = _UNSAFE.sub("-", name)[:_LONGEST_STEM].strip(". ") or "Category"
    stem = f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
    paths = (folder / f"{stem}{f' ({number})' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not (path.exists() or path.is_symlink()))
