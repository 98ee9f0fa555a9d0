"""A logged-in connection. Only `move` and `remove_originals` change a server; all else opens folders read-only."""

import hashlib
import re
import select
import socket
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, Self

from triage.accounts import credentials
from triage.accounts.errors import AccountError, Disconnected, Refused
from triage.accounts.login import Login
from triage.accounts.replies import Fetched, parse_fetch, parse_uid_set, uid_set
from triage.accounts.translating import translating_errors

if TYPE_CHECKING:
    from triage.accounts.client import Client

INBOX = "INBOX"
BATCH_SIZE = 500  # Yahoo takes 1,000 UIDs in a command, and some servers only 8,000 characters
OUTLINE, HEADER, WHOLE = "INTERNALDATE RFC822.SIZE", "BODY.PEEK[HEADER]", "BODY.PEEK[]"
RECIPIENTS = "BODY.PEEK[HEADER.FIELDS (TO CC BCC)]"

_POLL_SECONDS, _GLANCE_SECONDS, _ASLEEP_SECONDS = 2, 0.25, 20
_ARCHIVED_IN_GMAIL = "-in:inbox -in:sent -in:drafts -in:spam -in:trash"


class Folder(NamedTuple):
    name: str
    path: tuple[str, ...]  # the name's parts, without a leading INBOX or [Gmail]
    flags: frozenset[str]  # in lower case, such as \junk


class FolderState(NamedTuple):
    uidvalidity: int
    size: int
    next_uid: int | None
    modseq: int | None


class Connection:
    def __init__(self, login: Login, client: "Client", secret: str) -> None:
        self.login, self._client = login, client
        self.secret = secret  # for next time: OAuth may have replaced the one that was given
        with translating_errors(login):
            self.is_gmail: bool = client.has_capability("X-GM-EXT-1")
        self.moves_by_copy = not client.has_capability("MOVE")
        self.can_remove_originals: bool = client.has_capability("UIDPLUS")

    @classmethod
    def open(cls, login: Login, new_secret: str | None = None) -> Self:
        """Log in with the account's saved secret, or try a new one without saving it."""
        from triage.accounts.client import log_in  # so that a start with no account does not load IMAPClient

        token = secret = new_secret or credentials.secret_of(login)
        if login.oauth_provider:
            from triage.accounts import oauth

            token, grant = oauth.refresh(login, oauth.Grant.parse(secret))
            if str(grant) != secret and not new_secret:
                credentials.remember(login, str(grant))
            secret = str(grant)
        return cls(login, log_in(login, token), secret)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.hang_up()

    def interrupt(self) -> None:
        """From another thread, make whatever is waiting for the server fail at once."""
        with suppress(OSError):
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)  # beneath TLS, which is in use

    def folders(self) -> list[Folder]:
        with translating_errors(self.login):
            listed = self._client.list_folders()
        folders = []
        for flags, separator, name in listed:
            path = name.split(separator.decode()) if separator else [name]
            if len(path) > 1 and path[0].upper() in (INBOX, "[GMAIL]", "[GOOGLE MAIL]"):
                del path[0]
            lowered = frozenset(flag.decode(errors="replace").lower() for flag in flags)
            if not lowered & {r"\noselect", r"\nonexistent"}:
                folders.append(Folder(INBOX if name.upper() == INBOX else name, tuple(path), lowered))
        return folders

    def examine(self, folder: str) -> FolderState:
        """Open a folder read-only. The methods that read mail act on the folder opened last."""
        return self._open(folder, readonly=True)

    def uids(self) -> list[int]:
        """Return the UIDs of the open folder's mail, less any that is marked as deleted."""
        return self._search("UNDELETED")

    def archived_uids(self, other_labels: Iterable[str]) -> list[int]:
        """Do as `uids` does for Gmail's All Mail, less what also shows in the inbox, in Sent or under these labels."""
        labels = "".join(f" -label:{re.sub('[ /]', '-', label)}" for label in other_labels)
        return self._search("UNDELETED", "X-GM-RAW", _ARCHIVED_IN_GMAIL + labels, charset="UTF-8")

    def answered_or_flagged(self) -> list[int]:
        return self._search("OR", "ANSWERED", "FLAGGED")

    def change_marker(self, state: FolderState) -> str | None:
        """Return a text that changes whenever the open folder's mail or telling flags do, if the server allows one."""
        if state.next_uid is None:
            return None
        if state.modseq or not state.size:
            return " ".join(map(str, state))
        flagged = self._search("DELETED"), self.answered_or_flagged()
        return hashlib.sha256(repr((state, flagged)).encode()).hexdigest()

    def fetch(self, uids: Sequence[int], items: str) -> Iterator[Fetched]:
        """Yield what the server will give of these mails. What came before a cut is yielded before the error."""
        for start in range(0, len(uids), BATCH_SIZE):
            missing, failure = set(uids[start : start + BATCH_SIZE]), None
            try:
                with translating_errors(self.login):
                    self._client.start_fetch(uid_set(missing), f"UID {items}")
            except AccountError as error:
                failure = error
            asked = len(missing)
            for reply in parse_fetch(self._client.take_replies("FETCH")):
                # The server may add news of flags, for any mail.
                if reply.uid in missing and (
                    reply.size or reply.received if items == OUTLINE else reply.data is not None
                ):
                    missing.remove(reply.uid)
                    yield reply
            if failure and not isinstance(failure, Refused):
                raise failure
            if failure and asked > 1:  # one bad mail can fail its whole batch
                rest = sorted(missing)
                yield from self.fetch(rest[: len(rest) // 2], items)
                yield from self.fetch(rest[len(rest) // 2 :], items)

    def open_for_moving(self, folder: str, uidvalidity: int) -> None:
        if self.moves_by_copy and not self.can_remove_originals:
            raise Refused(
                f"{self.login.server.host} offers neither MOVE nor UID EXPUNGE. Any other way to move mail could "
                "delete some, so Triage moves none there."
            )
        if self._open(folder, readonly=False).uidvalidity != uidvalidity:
            raise Disconnected(f"The server has just renumbered {folder}. Try again.")

    def move(self, uids: Collection[int], target: str) -> None:
        """Move at most BATCH_SIZE mails out of the folder that was opened for moving."""
        with translating_errors(self.login):
            if not self.moves_by_copy:
                self._client.move(uid_set(uids), target)
                return
            self._client.take_replies("COPYUID")
            self._client.copy(uid_set(uids), target)
            receipts = self._client.take_replies("COPYUID")
        copied = {uid for receipt in receipts for uid in parse_uid_set(receipt.decode().split()[1])}
        self.remove_originals(copied.intersection(uids))

    def remove_originals(self, uids: Collection[int], *, are_marked: bool = False) -> None:
        """Finish moves by copy. Pass only mails whose copies are known to exist."""
        if uids:
            with translating_errors(self.login):
                if not are_marked:
                    self._client.add_flags(uid_set(uids), [r"\Deleted"], silent=True)
                self._client.uid_expunge(uid_set(uids))

    def wait_for_news(self, seconds: float, should_stop: Callable[[], bool]) -> None:
        """Return when the open folder may have changed, when the time is up, or when told to stop."""
        with translating_errors(self.login):
            if not self._client.has_capability("IDLE"):
                next_poll = time.time() + _POLL_SECONDS
                for now in self._glances(seconds, should_stop):
                    time.sleep(_GLANCE_SECONDS)
                    if now >= next_poll:
                        next_poll = now + _POLL_SECONDS
                        if self._client.noop()[1]:
                            return
                return
            if not (self._client.start_idle() or self._client.idle_check()):
                for _ in self._glances(seconds, should_stop):
                    if select.select([self._client.socket()], [], [], _GLANCE_SECONDS)[0]:
                        break
            self._client.idle_done()  # also tells news from a closed connection

    def _glances(self, seconds: float, should_stop: Callable[[], bool]) -> Iterator[float]:
        """Yield the time until it is up. It is the wall clock's, which runs on while the computer sleeps."""
        start = last = time.time()
        while abs((now := time.time()) - last) < _ASLEEP_SECONDS:
            if now - start >= seconds or should_stop():
                return
            yield (last := now)
        raise Disconnected("The connection was lost while the computer slept.")

    def _open(self, folder: str, *, readonly: bool) -> FolderState:
        try:
            with translating_errors(self.login):
                said = self._client.select_folder(folder, readonly)
        except Refused as error:
            raise Refused(f"The folder {folder} cannot be opened. {error}") from error
        return FolderState(
            said.get(b"UIDVALIDITY", 0), said.get(b"EXISTS", 0), said.get(b"UIDNEXT"), said.get(b"HIGHESTMODSEQ")
        )

    def _search(self, *criteria: str, charset: str | None = None) -> list[int]:
        with translating_errors(self.login):
            return sorted(self._client.search(list(criteria), charset))
