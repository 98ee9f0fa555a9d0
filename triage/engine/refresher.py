"""The loop that keeps scores and the search index fresh, whichever process writes."""

import threading
from collections.abc import Callable
from functools import partial

from triage.engine import search_index
from triage.engine.core import Engine
from triage.engine.snapshot import Snapshot
from triage.errors import Cancelled

POLL_SECONDS = 1.0


class Refresher:
    """Publishes a snapshot when labels change, and another when the scores have caught up.

    The callbacks run on its two threads. After an error it rests until `refresh` is called.
    """

    def __init__(
        self, engine: Engine, on_snapshot: Callable[[Snapshot], object], on_error: Callable[[Exception], object]
    ) -> None:
        self._engine, self._on_snapshot, self._on_error = engine, on_snapshot, on_error
        self._wakeup = threading.Condition()
        self._due: set[Callable[[], None]] = set()
        self._running: set[Callable[[], None]] = set()
        self._published = engine.snapshot().table
        self._is_paused = self._has_failed = self._is_stopped = False
        self._threads = [
            threading.Thread(target=partial(self._loop, jobs, poll), daemon=True)
            for jobs, poll in (([self._read], self._poll), ([self._train, self._index], None))
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_idle(self) -> bool:
        with self._wakeup:
            return not (self._due or self._running)

    def refresh(self) -> None:
        """Look for changes now, and publish a snapshot in any case."""
        self._has_failed = False
        self._schedule(self._read)

    def pause(self, is_paused: bool) -> None:
        """While paused, as during an import, labels are still published and nothing is trained or indexed."""
        self._is_paused = is_paused

    def stop(self) -> None:
        with self._wakeup:
            self._is_stopped = True
            self._wakeup.notify_all()

    def wait(self, seconds: float) -> None:
        """Wait for the threads of a stopped refresher to end."""
        for thread in self._threads:
            thread.join(seconds / len(self._threads))

    def _poll(self) -> None:
        if not self._has_failed and self._engine.changes_since(Snapshot(self._published, None)):
            self._schedule(self._read)

    def _read(self) -> None:
        snapshot = self._engine.snapshot()
        self._published = snapshot.table
        self._on_snapshot(snapshot)
        if not self._is_paused:
            self._schedule(self._train)

    def _train(self) -> None:
        """Labels that arrive during one training are all taken in by the next."""
        self._engine.train()
        self._on_snapshot(self._engine.snapshot())
        self._schedule(self._index)

    def _index(self) -> None:
        if not self._is_paused and search_index.index_more(self._engine):
            self._schedule(self._index)

    def _schedule(self, job: Callable[[], None]) -> None:
        with self._wakeup:
            self._due.add(job)
            self._wakeup.notify_all()

    def _loop(self, jobs: list[Callable[[], None]], when_idle: Callable[[], None] | None) -> None:
        """Run the first of `jobs` that is due, again and again."""
        while True:
            with self._wakeup:
                self._wakeup.wait_for(
                    lambda: self._is_stopped or not self._due.isdisjoint(jobs), POLL_SECONDS if when_idle else None
                )
                if self._is_stopped or not (job := next((job for job in jobs if job in self._due), when_idle)):
                    return
                self._due.discard(job)
                self._running.add(job)
            try:
                job()
            except Cancelled:
                pass
            except Exception as error:
                self._has_failed = True
                self._on_error(error)
            with self._wakeup:
                self._running.discard(job)
