"""Download the mail that a listing found, newest first, while what has come is parsed and stored."""

import hashlib
import queue
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice, zip_longest

from sqlalchemy import Connection as Transaction

from triage.accounts.connection import BATCH_SIZE, HEADER, OUTLINE, WHOLE, Connection
from triage.accounts.errors import Disconnected
from triage.actions.accounts import account as saved
from triage.actions.accounts.account import Account
from triage.engine.batches import prepared
from triage.engine.core import Engine
from triage.engine.storing import store_batch
from triage.engine.workers import can_fork
from triage.formats import RawMail, limits
from triage.progress import Progress
from triage.store.accounts import copies
from triage.store.accounts.accounts import SyncedFolder
from triage.store.accounts.copies import Copy

_FETCH_BYTES, _FETCHES_AHEAD = 4 * limits.MB, 4
_FIRST_SHOWN = 70  # mails of each folder that do not wait for workers to spawn, so that the window fills at once
_TICK_SECONDS = 0.2

Download = tuple[Copy, bytes]


class Downloader:
    """One pass over the wanted copies. Whatever it does not get stays wanted, for the next sync."""

    def __init__(
        self,
        engine: Engine,
        account: Account,
        connection: Connection,
        folders: Sequence[SyncedFolder],
        settle: Callable[[Transaction, list[int]], object],
        progress: Progress,
    ) -> None:
        self._engine, self._account, self._connection = engine, account, connection
        self._settle, self._progress = settle, progress
        with engine.database.reading() as transaction:
            self._wanted = {folder: copies.wanted(transaction, folder.id) for folder in folders}
        self._total = sum(map(len, self._wanted.values()))
        # Ends with None, or with what went wrong.
        self._fetched: queue.Queue[list[Download] | Exception | None] = queue.Queue(_FETCHES_AHEAD)
        self._first_shown = 0 if can_fork() else _FIRST_SHOWN
        self._fetches = self._download()
        self._thread = threading.Thread(target=self._fetch_rest, daemon=True)
        self._unstored: deque[Copy] = deque()
        self._failure: Exception | None = None
        self._has_ended = False
        self._stored = self._recognised = self.added = self.too_large = 0

    @property
    def missed(self) -> int:
        return self._total - self._stored - self._recognised - self.too_large

    def run(self) -> None:
        if not self._total:
            return
        try:
            mails = self._mails()
            self._store(islice(mails, sum(len(wanted[: self._first_shown]) for wanted in self._wanted.values())))
            self._store(mails)
        finally:
            if self._thread.ident and not self._has_ended:
                self._connection.interrupt()
                while isinstance(self._fetched.get(), list):
                    pass
        if self._failure:  # only now, so that all that came before a cut is kept
            raise self._failure

    def _mails(self) -> Iterator[RawMail]:
        while True:
            self._report()
            if not self._thread.ident:
                # Until the parsers have started, a second thread would make them spawn, and not fork.
                if can_fork():
                    self._fetch_next()
                else:
                    self._thread.start()
            try:
                fetched = self._fetched.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                continue
            if not isinstance(fetched, list):
                self._has_ended, self._failure = True, fetched
                return
            for copy, raw in fetched:
                self._unstored.append(copy)
                arrived = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=copy.received)
                yield RawMail(raw, arrived=arrived if copy.received > 0 else None)

    def _store(self, mails: Iterator[RawMail]) -> None:
        with closing(prepared(mails, lambda entry: None)) as batches:
            for batch in batches:
                arrived = [self._unstored.popleft() for _ in batch.messages]
                with saved.writing(self._engine, self._account) as transaction:
                    ids, added = store_batch(transaction, batch)
                    self._attach(transaction, arrived, ids)
                self._stored += len(arrived)
                self.added += added
                self._report()

    def _attach(self, transaction: Transaction, arrived: list[Copy], message_ids: list[int]) -> None:
        for copy, message_id in zip(arrived, message_ids, strict=True):
            copy.message_id = message_id
        copies.save(transaction, arrived)
        self._settle(transaction, message_ids)

    def _report(self) -> None:
        done = self._total - self.missed
        self._progress(f"Syncing {self._account.address}: {done:,} of {self._total:,}", done / self._total)

    def _fetch_next(self) -> bool:
        """Put one fetch in the queue, and say whether there may be more."""
        fetched: list[Download] | Exception | None
        try:
            fetched = next(self._fetches, None)
        except Exception as error:
            fetched = error
        self._fetched.put(fetched)
        return isinstance(fetched, list)

    def _fetch_rest(self) -> None:
        while self._fetch_next():
            pass

    def _download(self) -> Iterator[list[Download]]:
        """The folders take turns, so that the filter soon has both spam and ham."""
        turns = (
            [(folder, some) for some in _turns(wanted, self._first_shown)] for folder, wanted in self._wanted.items()
        )
        for turn in zip_longest(*turns):
            for folder, some in filter(None, turn):
                yield from self._download_from(folder, {copy.uid: copy for copy in some if copy.uid})

    def _download_from(self, folder: SyncedFolder, wanted: dict[int, Copy]) -> Iterator[list[Download]]:
        if self._connection.examine(folder.name).uidvalidity != folder.uidvalidity:
            raise Disconnected(f"The server has just renumbered {folder.name}. Sync again.")
        for outline in self._connection.fetch(list(wanted), OUTLINE):
            wanted[outline.uid].received, wanted[outline.uid].size = outline.received, outline.size
        self._recognise(wanted)
        fitting = [uid for uid, copy in wanted.items() if copy.size <= limits.MESSAGE_BYTES]
        self.too_large += len(wanted) - len(fitting)
        for uids in _by_bytes(fitting, wanted):
            fetched: list[Download] = []
            try:
                for mail in self._connection.fetch(uids, WHOLE):
                    wanted[mail.uid].header_hash = _header_hash(raw := mail.data or b"")
                    fetched.append((wanted[mail.uid], raw))
            except Disconnected:
                yield fetched[::-1]
                raise
            yield fetched[::-1]

    def _recognise(self, wanted: dict[int, Copy]) -> None:
        """Take out the mail that was only moved or renumbered: its header is enough to know it by."""
        known: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        with self._engine.database.reading() as transaction:
            times, listing = [copy.received for copy in wanted.values()], max(copy.listing for copy in wanted.values())
            for copy in copies.received_at(transaction, times, listing):
                known[copy.received, copy.size][copy.header_hash] = copy.message_id
        likely = [uid for uid, copy in wanted.items() if (copy.received, copy.size) in known]
        found: dict[int, int] = {}
        for header in self._connection.fetch(likely, HEADER):
            copy = wanted[header.uid]
            copy.header_hash = _header_hash(header.data or b"")
            if message_id := known[copy.received, copy.size].get(copy.header_hash):
                found[header.uid] = message_id
        if found:
            with saved.writing(self._engine, self._account) as transaction:
                self._attach(transaction, [wanted.pop(uid) for uid in found], list(found.values()))
            self._recognised += len(found)


def _turns(wanted: list[Copy], first: int) -> list[list[Copy]]:
    rest = (wanted[start : start + BATCH_SIZE] for start in range(first, len(wanted), BATCH_SIZE))
    return list(filter(None, [wanted[:first], *rest]))


def _by_bytes(uids: list[int], wanted: dict[int, Copy]) -> Iterator[list[int]]:
    some: list[int] = []
    size = 0
    for uid in uids:
        if some and size + wanted[uid].size > _FETCH_BYTES:
            yield some
            some, size = [], 0
        some.append(uid)
        size += wanted[uid].size
    if some:
        yield some


def _header_hash(raw: bytes) -> int:
    header = raw[:end] if (end := raw.find(b"\r\n\r\n")) >= 0 else raw
    return int.from_bytes(hashlib.sha256(header).digest()[:8], signed=True)
