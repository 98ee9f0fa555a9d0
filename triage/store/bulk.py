"""Move many values in and out of SQLite without a Python object for each."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Insert, Select, func, select

Ids = NDArray[np.int64]
SomeIds = Sequence[int] | Ids

_PIECE = re.compile(r"(?s)(.{0,50000}[^,]+),?")
_NONE = np.zeros(0, np.int64)


def among(ids: SomeIds) -> Select[Any]:
    """Return a subquery of any number of ids, bound as one parameter."""
    listed = orjson.dumps(np.ascontiguousarray(ids, np.int64), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return select(func.json_each(listed).table_valued("value").c.value)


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
