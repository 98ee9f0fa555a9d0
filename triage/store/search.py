"""The full-text index. Imports do not wait for it: it catches up in slices afterwards."""

import re
import string
import unicodedata
from functools import cache
from typing import Literal

from sqlalchemy import Connection, Integer, column, func, or_, select, table, text

from triage.message import UNSPACED
from triage.store import meta
from triage.store.bulk import Ids, integer_columns
from triage.store.meta import Name
from triage.store.schema import contents, messages

Field = Literal["sender", "subject"]

_VERSION = 2
_SLICE, _SLICE_CHARACTERS = 2000, 5_000_000
_INDEXED_LENGTH = 200_000
# Merging segments took half the time of indexing, and queries are no slower without it until there are many.
_SETTINGS = {"automerge": 64, "crisismerge": 256, "hashsize": 32 << 20}
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NON_ASCII = re.compile(r"[^\x00-\x7f][^!-~]*")
# Accents, Hebrew and Arabic vowel points, and emoji styles: people leave them out when they type.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\u20e3\ufe00-\ufe0f]")
_PERSIAN_HALF_SPACE = "\u200c"
_index = table("search", column("rowid", Integer), column("search"))


def drop(connection: Connection) -> None:
    connection.execute(text("DROP TABLE IF EXISTS search"))
    meta.put(connection, Name.SEARCH_VERSION, 0)


def is_behind(connection: Connection) -> bool:
    newest = connection.scalar(select(func.max(messages.c.id))) or 0
    return not _exists(connection) or meta.get(connection, Name.SEARCH_REACHED) < newest


def catch_up(connection: Connection) -> None:
    """Index one more slice of messages."""
    if not _exists(connection):
        _create(connection)
    query = (
        select(messages.c.id, messages.c.sender, messages.c.subject, func.substr(contents.c.text, 1, _INDEXED_LENGTH))
        .join(contents)
        .where(messages.c.id > meta.get(connection, Name.SEARCH_REACHED))
        .order_by(messages.c.id)
        .limit(_SLICE)
    )
    rows, characters = [], 0
    with connection.execute(query) as found:
        for message_id, sender, subject, body in found:
            fields = sender or "", subject or "", body
            rows.append((message_id, *map(_searchable, fields), _symbol_tokens(" ".join(fields))))
            if (characters := characters + len(body)) > _SLICE_CHARACTERS:
                break
    if rows:
        connection.exec_driver_sql(
            "INSERT INTO search (rowid, sender, subject, body, symbols) VALUES (?,?,?,?,?)", rows
        )
        meta.put(connection, Name.SEARCH_REACHED, message_id)


def find(connection: Connection, term: str, field: Field | None = None) -> Ids:
    """Return the messages that hold a term. It may end in the middle of a word, unless it is in double quotes."""
    is_quoted = len(term) > 2 and term[0] == term[-1] == '"'
    term = term[1:-1] if is_quoted else term
    if words := re.findall(r"[0-9A-Za-z\x80-\U0010ffff]+", _searchable(term)):
        pattern = '{}"{}"{}'.format(f"{field}:" if field else "", " ".join(words), "" if is_quoted else "*")
        return integer_columns(connection, select(_index.c.rowid).where(_index.c.search.match(pattern)))[0]
    query = select(_index.c.rowid).where(_index.c.search.match(_symbol_tokens(term) or '""'))
    if len(term) > 1 or field:  # the index knows which symbols a message holds, but not where
        fields = [messages.c[field]] if field else [messages.c.sender, messages.c.subject, contents.c.text]
        holds_it = or_(*(func.instr(one, _OPTIONAL_MARKS.sub("", term)) > 0 for one in fields))
        query = select(messages.c.id).join(contents).where(messages.c.id.in_(query), holds_it)
    return integer_columns(connection, query)[0]


def _exists(connection: Connection) -> bool:
    made = connection.scalar(text("SELECT 1 FROM sqlite_master WHERE name = 'search'"))
    return bool(made) and meta.get(connection, Name.SEARCH_VERSION) == _VERSION


def _create(connection: Connection) -> None:
    drop(connection)
    # SQLite's own Unicode tables date from 2012, so it splits only at ASCII, and `_searchable` does the rest.
    columns = "sender, subject, body, symbols, content='', columnsize=0, tokenize=ascii"
    connection.execute(text(f"CREATE VIRTUAL TABLE search USING fts5({columns})"))
    connection.exec_driver_sql("INSERT INTO search (search, rank) VALUES (?, ?)", list(_SETTINGS.items()))
    meta.put(connection, Name.SEARCH_VERSION, _VERSION)
    meta.put(connection, Name.SEARCH_REACHED, 0)


def _searchable(words: str) -> str:
    """Return a text in which every character beyond ASCII is a plain lower-case part of a word."""
    if words.isascii():
        return words
    return _NON_ASCII.sub(lambda run: "".join(map(_fold, run[0])), unicodedata.normalize("NFC", words))


@cache
def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and character != _PERSIAN_HALF_SPACE:  # invisible, like a soft hyphen
        return ""
    if category[0] not in "LMN":
        return " "
    plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", character).casefold())
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", plain))


def _symbol_tokens(words: str) -> str:
    """Name each punctuation mark and emoji in a text once, by a token that no word can begin with."""
    symbols = [mark for mark in string.punctuation if mark in words]
    if not words.isascii():
        symbols += [one for one in set("".join(_NON_ASCII.findall(words))) if _fold(one) == " " and not one.isspace()]
    return " ".join(f"§{ord(symbol):x}" for symbol in symbols)
