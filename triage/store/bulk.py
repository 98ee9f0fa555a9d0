"""Move many values in and out of SQLite without a Python object for each."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Insert, Select, case, func, select

from triage.message import Label

Ids = NDArray[np.int64]
SomeIds = Sequence[int] | Ids

_PIECE = re.compile(r"(?s)(.{0,50000}[^,]+),?")
_NONE = np.zeros(0, np.int64)


def json_array(integers: SomeIds) -> str:
    return orjson.dumps(np.ascontiguousarray(integers, np.int64), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def among(ids: SomeIds) -> Select[Any]:
    """Return a subquery of any number of ids, bound as one parameter."""
    return select(func.json_each(json_array(ids)).table_valued("value").c.value)


def among_texts(texts: Iterable[str]) -> Select[Any]:
    return select(func.json_each(orjson.dumps(list(texts)).decode()).table_valued("value").c.value)


def integer_columns(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Ids]:
    """Return each column of a query as an array. No value may be NULL."""
    columns: list[ColumnElement[Any]] = list(query.subquery().c)
    joined = connection.execute(select(*map(func.group_concat, columns))).one()
    # In pieces, since numpy holds the interpreter's lock while it parses, and the window would stall.
    pieces = (_PIECE.finditer(text or "") for text in joined)
    return [np.concatenate([_NONE, *(np.fromstring(piece[1], np.int64, sep=",") for piece in one)]) for one in pieces]


def insert_rows(connection: Connection, statement: Insert, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert tuples that hold every column in the table's order, at twice the speed of dictionaries."""
    if rows:
        connection.exec_driver_sql(str(statement.compile(connection)), list(rows))


def sign_of(label: ColumnElement[Any]) -> ColumnElement[int]:
    """Return 1 for spam, -1 for ham and 0 for no label."""
    return case({Label.SPAM.value: 1, Label.HAM.value: -1}, value=label, else_=0)


def spread(ids: Ids, some: Ids, values: Ids, dtype: type[np.integer[Any]] = np.int8) -> NDArray[Any]:
    """Lay the values of some messages over all the sorted `ids`. Of two values for one message, the later stands."""
    result = np.zeros(len(ids), dtype)
    distinct, last = np.unique(some[::-1], return_index=True)
    result[np.searchsorted(ids, distinct)] = values[::-1][last]
    return result
