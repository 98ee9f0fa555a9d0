"""A counter that spills to a temporary file, so that an import's memory does not grow with its size."""

import sqlite3
import tempfile
from pathlib import Path

from triage.store.database import translate_errors


class Tally:
    def __init__(self) -> None:
        self._folder = Path(tempfile.gettempdir())
        self._connection = sqlite3.connect("")
        self._connection.execute("CREATE TABLE seen (key BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def count(self, key: bytes) -> int:
        """Count one more of `key`, and return how many that makes."""
        upsert = "INSERT INTO seen VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET times = times + 1"
        with translate_errors(self._folder):
            self._connection.execute(upsert, (key,))
            return int(self._connection.execute("SELECT times FROM seen WHERE key = ?", (key,)).fetchone()[0])

    def close(self) -> None:
        self._connection.close()
