"""Results that are slow to compute, which the store keeps without looking inside."""

from sqlalchemy import Connection


def get(connection: Connection, name: str, key: str) -> bytes | None:
    query = "SELECT CAST(data AS BLOB) FROM caches WHERE name = ? AND key = ?"
    data: bytes | None = connection.exec_driver_sql(query, (name, key)).scalar()
    return data


def put(connection: Connection, name: str, key: str, data: bytes) -> None:
    connection.exec_driver_sql("INSERT OR REPLACE INTO caches VALUES (?, ?, ?)", (name, key, data))
