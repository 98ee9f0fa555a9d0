"""The full-text index. Imports leave it behind, and it catches up in slices."""

import re

from sqlalchemy import Connection, Integer, column, func, or_, select, table, text

from triage.message import UNSPACED
from triage.store import meta
from triage.store.bulk import Ids, integer_columns
from triage.store.meta import Name
from triage.store.schema import contents, messages

_VERSION = 1
_SLICE = 250
_INDEXED_LENGTH = 200_000
_UNSPACED = re.compile(f"[{UNSPACED}]")
_TERM = re.compile(r'"([^"]+)"|(\S+)')
_index = table("search", column("rowid", Integer), column("words"))


def drop(connection: Connection) -> None:
    connection.execute(text("DROP TABLE IF EXISTS search"))
    meta.put(connection, Name.SEARCH_VERSION, 0)


def is_behind(connection: Connection) -> bool:
    made = connection.scalar(text("SELECT 1 FROM sqlite_master WHERE name = 'search'"))
    if not made or meta.get(connection, Name.SEARCH_VERSION) != _VERSION:
        return True
    return meta.get(connection, Name.SEARCH_REACHED) < (connection.scalar(select(func.max(messages.c.id))) or 0)


def catch_up(connection: Connection) -> None:
    """Index one more slice of messages."""
    made = connection.scalar(text("SELECT 1 FROM sqlite_master WHERE name = 'search'"))
    if not made or meta.get(connection, Name.SEARCH_VERSION) != _VERSION:
        drop(connection)
        connection.execute(text("CREATE VIRTUAL TABLE search USING fts5(words, content='', columnsize=0)"))
        meta.put(connection, Name.SEARCH_VERSION, _VERSION)
        meta.put(connection, Name.SEARCH_REACHED, 0)
    query = (
        select(messages.c.id, messages.c.sender, messages.c.subject, func.substr(contents.c.text, 1, _INDEXED_LENGTH))
        .join(contents)
        .where(messages.c.id > meta.get(connection, Name.SEARCH_REACHED))
        .order_by(messages.c.id)
        .limit(_SLICE)
    )
    rows = [(number, _spaced("\n".join(filter(None, fields)))) for number, *fields in connection.execute(query)]
    if rows:
        connection.exec_driver_sql("INSERT INTO search (rowid, words) VALUES (?, ?)", rows)
        meta.put(connection, Name.SEARCH_REACHED, rows[-1][0])


def find(connection: Connection, wanted: str) -> Ids:
    """Return the messages that hold every term. A bare term may begin a word; a quoted one is matched whole."""
    phrases, symbols = [], []
    for quoted, bare in _TERM.findall(wanted):
        term = quoted or bare
        if any(map(str.isalnum, term)):
            phrases.append('"{}"{}'.format(_spaced(term).replace('"', '""'), "" if quoted else "*"))
        else:
            symbols.append(term)
    indexed = select(_index.c.rowid).where(_index.c.words.match(" ".join(phrases)))
    if phrases and not symbols:
        return integer_columns(connection, indexed)[0]
    # The index holds no punctuation or emoji.
    fields = messages.c.sender, messages.c.subject, contents.c.text
    query = select(messages.c.id).join(contents)
    query = query.where(*(or_(*(func.instr(field, symbol) > 0 for field in fields)) for symbol in set(symbols)))
    return integer_columns(connection, query.where(messages.c.id.in_(indexed)) if phrases else query)[0]


def _spaced(words: str) -> str:
    return words if words.isascii() else _UNSPACED.sub(r" \g<0> ", words)
