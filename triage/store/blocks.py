"""Blocks of derived features, which the store keeps without looking inside."""

from sqlalchemy import Connection, delete, insert, select

from triage.store.bulk import SomeIds, among
from triage.store.schema import feature_blocks


def add(connection: Connection, data: bytes) -> None:
    connection.execute(insert(feature_blocks), {"data": data})


def numbers(connection: Connection) -> list[int]:
    return list(connection.scalars(select(feature_blocks.c.id).order_by(feature_blocks.c.id)))


def read(connection: Connection, number: int) -> bytes:
    """Return a block's bytes, or none if it has been removed."""
    return (
        connection.exec_driver_sql("SELECT CAST(data AS BLOB) FROM feature_blocks WHERE id = ?", (number,)).scalar()
        or b""
    )


def remove(connection: Connection, chosen: SomeIds) -> None:
    connection.execute(delete(feature_blocks).where(feature_blocks.c.id.in_(among(chosen))))
