"""Blocks of derived features, which the store keeps without looking inside."""

import sqlite3
from typing import NamedTuple, cast

from sqlalchemy import Connection, delete, func, insert, select

from triage.store.bulk import Ids, SomeIds, among
from triage.store.schema import feature_blocks


class BlockInfo(NamedTuple):
    id: int
    version: str
    kind: str
    messages: int
    first_id: int
    last_id: int
    size: int  # in bytes


def add(connection: Connection, version: str, kind: str, ids: Ids, data: bytes) -> None:
    extent = {"count": len(ids), "first_id": int(ids.min()), "last_id": int(ids.max())}
    connection.execute(insert(feature_blocks), {"version": version, "kind": kind, "data": data, **extent})


def every(connection: Connection) -> list[BlockInfo]:
    columns = feature_blocks.c["id", "version", "kind", "count", "first_id", "last_id"]
    query = select(*columns, func.length(feature_blocks.c.data)).order_by(feature_blocks.c.id)
    return list(map(BlockInfo._make, connection.execute(query)))


def ids(connection: Connection) -> list[int]:
    return list(connection.exec_driver_sql("SELECT id FROM feature_blocks ORDER BY id").scalars())


def read(connection: Connection, block_id: int) -> bytes:
    """Return a block's bytes, or none if it has been removed."""
    # A query would copy the bytes twice.
    driver = cast(sqlite3.Connection, connection.connection.dbapi_connection)
    try:
        with driver.blobopen("feature_blocks", "data", block_id, readonly=True) as blob:
            return blob.read()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:  # which says that there is no such row, or no blob in it
            raise
        return b""


def remove(connection: Connection, block_ids: SomeIds) -> None:
    connection.execute(delete(feature_blocks).where(feature_blocks.c.id.in_(among(block_ids))))
