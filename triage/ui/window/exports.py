"""Exporting from the window. Each export names what it holds before it is written."""

import re
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from triage.actions import exporting
from triage.actions.browsing import Browser, Ids, Query, View
from triage.actions.wording import counted
from triage.message import Kind
from triage.ui.dialogs import boxes, file_dialogs
from triage.ui.jobs import Jobs
from triage.ui.session import Session

_MAILBOX = {"Mailbox (*.mbox)": ".mbox"}
_TABLES = {"Spreadsheet (*.csv)": ".csv", "JSON Lines (*.jsonl)": ".jsonl"}


class Exports:
    def __init__(self, window: QWidget, session: Session, jobs: Jobs) -> None:
        self._window, self._session, self._jobs = window, session, jobs
        self._worker = session.worker()

    def export_view(self, name: str, query: Query, ids: Ids) -> None:
        """People export Ham to keep their good mail, so ask about the unsure, which is mostly good."""

        def ask(unsure: Ids) -> None:
            with_unsure = partial(self.export, f"{name} and Unsure", np.union1d(ids, unsure))
            without = partial(self.export, name, ids)
            if not len(unsure := np.setdiff1d(unsure, ids)):
                without()
                return
            detail = f"Ham holds {counted(len(ids), 'message')}. Another {len(unsure):,} are unsure, and may be good."
            choices = {"Ham and Unsure": with_unsure, "Only Ham": without}
            boxes.choose(self._window, "Export the unsure messages too?", detail, choices)

        name = f"{name} matching {query.search.strip()}" if query.search.strip() else name
        if query.view is View.HAM:
            select = Browser(self._session.engine).select
            self._worker.run(partial(select, self._session.snapshot, query._replace(view=View.UNSURE)), ask)
        else:
            self.export(name, ids)

    def export(self, name: str, ids: Ids) -> None:
        table = self._session.snapshot.table
        is_all_mail = table.of_kind(Kind.EMAIL)[table.rows(ids)].all()  # a mailbox cannot hold texts
        formats = _MAILBOX | _TABLES if is_all_mail else _TABLES | _MAILBOX
        title, stem = f"Export {name}: {counted(len(ids), 'message')}", " ".join(re.findall(r"[\w@+-]+", name))[:80]
        self._write(name, ids, file_dialogs.save_as(self._window, title, file_dialogs.EXPORTS, stem, formats))

    def export_block_list(self) -> None:
        title, formats = "Export the senders who sent only spam", {"Text (*.txt)": exporting.BLOCK_LIST_SUFFIX}
        path = file_dialogs.save_as(self._window, title, file_dialogs.EXPORTS, "Block list", formats)
        self._write("Spam", self._session.snapshot.table.ids, path)

    def _write(self, name: str, ids: Ids, path: Path | None) -> None:
        if path:
            engine, report = self._session.engine, partial(self._jobs.report, "Exporting")
            self._jobs.run("Exporting", 0, lambda: exporting.export(engine, engine.retrain(), ids, path, report, name))
