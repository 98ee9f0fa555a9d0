"""Clean up: check the riskiest verdicts, settle the unsure, and write the kept and the junk apart."""

import shutil
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from triage.actions import exporting, labelling
from triage.actions.history import Edit
from triage.actions.housekeeping import Source
from triage.actions.importing import SAMPLES_PATH
from triage.actions.wording import counted
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.errors import TriageError
from triage.message import Kind, Label
from triage.model.arrays import Ints
from triage.store import lookups, sources
from triage.store.bulk import Ids

_MOST_TO_CHECK = 20


class Leanings(NamedTuple):
    spam: Ids
    ham: Ids


class Written(NamedTuple):
    folder: Path
    files: dict[str, str]  # each name, and what it holds


def riskiest_spam(snapshot: Snapshot) -> Ids:
    """Return the spam verdicts that are likeliest to be wrong, with one message for each set of copies."""
    is_accused = (snapshot.sorted_as > 0) & (snapshot.table.labels == 0)
    rows: Ints = np.flatnonzero(is_accused)
    if snapshot.trained and snapshot.trained.table.catalog is snapshot.table.catalog:
        rows = snapshot.trained.feature_cache.distinct(is_accused)
    return snapshot.table.ids[rows[np.argsort(snapshot.scores.log_odds[rows], kind="stable")[:_MOST_TO_CHECK]]]


def leanings(snapshot: Snapshot) -> Leanings:
    """Split the unsure by the way they lean. A leaning that rests on the starter model alone does not count."""
    is_open, log_odds = (snapshot.sorted_as == 0) & snapshot.scores.has_support, snapshot.scores.log_odds
    return Leanings(snapshot.table.ids[is_open & (log_odds > 0)], snapshot.table.ids[is_open & (log_odds < 0)])


def accept(engine: Engine, leaning: Leanings) -> Edit:
    description = f"Marked {len(leaning.spam):,} as spam and {len(leaning.ham):,} as ham"
    return labelling.give(engine, description, {Label.SPAM: leaning.spam, Label.HAM: leaning.ham})


def file_sources(every: list[Source]) -> list[Source]:
    """List the imported files. The samples count only where there is nothing else."""
    files = [source for source in every if Path(source.path).is_absolute()]
    return files or [source for source in every if source.path == SAMPLES_PATH and len(every) == 1]


def from_files(engine: Engine) -> Ids:
    """Return what the files hold now. Mail that the user has deleted from one must not come back."""
    with engine.database.reading() as connection:
        return lookups.present_in(connection, [source.id for source in file_sources(sources.every(connection))])


def write_apart(engine: Engine, snapshot: Snapshot, parent: Path, go_on: Callable[[float], bool]) -> Written:
    """Write what came from files into a new folder: mail as mailboxes, texts as tables. The unsure are kept."""
    table = snapshot.table
    is_wanted, is_spam = table.mask(ids := from_files(engine)), snapshot.sorted_as > 0
    with engine.database.reading() as connection:
        fits_mailbox = table.mask(lookups.with_raw_bytes(connection, ids))
    parts = {
        "Kept.mbox": is_wanted & ~is_spam & fits_mailbox,
        "Junk.mbox": is_wanted & is_spam & fits_mailbox,
        "Kept.csv": is_wanted & ~is_spam & ~fits_mailbox,
        "Junk.csv": is_wanted & is_spam & ~fits_mailbox,
        "Block list.txt": is_wanted & is_spam & table.of_kind(Kind.SMS),
    }
    parts = {name: members for name, members in parts.items() if members.any()}

    def go_on_within(done: int, share: float) -> bool:
        return go_on((done + share) / len(parts))

    written = Written(_new_folder(engine, parent), {})
    try:
        for done, (name, members) in enumerate(parts.items()):
            path = written.folder / name
            exported = exporting.write(engine, snapshot, table.ids[members], path, partial(go_on_within, done))
            written.files[name] = counted(exported.written, exporting.noun_for(path))
    except BaseException:
        shutil.rmtree(written.folder, ignore_errors=True)  # half of the mail could pass for all of it
        raise
    return written


def _new_folder(engine: Engine, parent: Path) -> Path:
    exporting.refuse_to_overwrite_input(engine, parent)
    names = (f"Triage {date.today()}{f' ({attempt})' * (attempt > 1)}" for attempt in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())
    try:
        folder.mkdir(mode=0o700)
    except OSError as error:
        raise TriageError(f"{folder} cannot be written: {error.strerror}.") from error
    return folder
