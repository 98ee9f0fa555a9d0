"""A counter that spills to a temporary file, so that an import's memory does not grow with its size."""

import sqlite3

from triage.errors import TriageError
from triage.files import temporary_folder_is_full
from triage.store.bulk import json_array


class Tally:
    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.execute("CREATE TABLE seen (key INTEGER PRIMARY KEY, times INTEGER)")

    def count(self, keys: list[int]) -> list[int]:
        """Count each key in turn, and return how many of it that makes."""
        query = "SELECT key, times FROM seen WHERE key IN (SELECT value FROM json_each(?))"
        try:
            times = dict(self._connection.execute(query, (json_array(keys),)))
            counts = []
            for key in keys:
                times[key] = times.get(key, 0) + 1
                counts.append(times[key])
            self._connection.executemany("INSERT OR REPLACE INTO seen VALUES (?, ?)", times.items())
        except sqlite3.OperationalError as error:
            raise TriageError(temporary_folder_is_full()) from error
        return counts

    def close(self) -> None:
        self._connection.close()
