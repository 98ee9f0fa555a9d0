"""File messages as they are imported: all under one name, or each under its own folder or label."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from triage.engine.core import Engine
from triage.errors import TriageError
from triage.formats import Problem, Skipped
from triage.message import Message
from triage.store import sources
from triage.store.categories import categories, filing
from triage.store.categories.categories import MOST_CATEGORIES as MOST_CATEGORIES


class Filing(NamedTuple):
    """How an import files what it stores. The tags that a source was once imported with are followed in any case."""

    category: str | None = None  # for every message
    use_tags: bool = False  # whether its folders and labels become categories
    except_tags: Collection[str] = ()


class Filer:
    """Files the batches of one import."""

    def __init__(
        self, engine: Engine, source_path: str, how: Filing, note: Callable[[Skipped | Problem], None]
    ) -> None:
        """Refuse, before anything is stored, a category that cannot be made."""
        self._how, self._note, self._began = how, note, time.time()
        self._passed_over = set(how.except_tags)
        with engine.database.reading() as connection:
            known, source_id = categories.every(connection).values(), sources.find(connection, source_path)
            self._uses_tags = how.use_tags or bool(source_id and filing.tags(connection, source_id))
        if how.category is not None and not categories.named(known, how.category):
            categories.checked_name(known, how.category)
            categories.check_room(len(known))

    def note(self, entry: Skipped | Problem) -> None:
        """Pass on what the reader reports, but not that a table's labels were dropped, when they were not."""
        if not (self._uses_tags and isinstance(entry, Problem) and entry.is_about_tags):
            self._note(entry)

    def file(self, connection: Connection, source_id: int, ids: Sequence[int], messages: Sequence[Message]) -> None:
        """`ids` are those of `messages`, with 0 for one that was left out."""
        stored = {message_id: message for message_id, message in zip(ids, messages, strict=True) if message_id}
        filed: dict[int, tuple[int, str | None]] = {}
        if self._how.category is not None:
            filed = dict.fromkeys(stored, (categories.find_or_add(connection, self._how.category).id, None))
        elif by_tag := self._categories_of_tags(connection, source_id, stored.values()):
            filing.drop_tagged(connection, source_id, list(stored))
            for message_id, message in stored.items():
                if tag := next((tag for tag in message.tags if tag in by_tag), None):
                    filed[message_id] = by_tag[tag], tag
        filing.put_imported(connection, source_id, filed, self._began)

    def _categories_of_tags(
        self, connection: Connection, source_id: int, stored: Collection[Message]
    ) -> dict[str, int]:
        by_tag = filing.tags(connection, source_id)
        for tag in dict.fromkeys(tag for message in stored for tag in message.tags) if self._how.use_tags else ():
            if tag not in by_tag and tag not in self._passed_over:
                try:
                    by_tag[tag] = categories.find_or_add(connection, tag).id
                except TriageError as error:
                    self._passed_over.add(tag)
                    self._note(Problem(f"The messages of “{tag[:200]}” were stored with no category. {error}"))
                else:
                    filing.add_tag(connection, source_id, tag, by_tag[tag])
        return by_tag
