"""Every table of every feature. Each feature's module adds its own to the shared metadata when it is imported."""

from sqlalchemy import Connection

import triage.store.accounts.schema
import triage.store.categories.schema  # noqa: F401
from triage.store.schema import REVISION, metadata

__all__ = ["create", "metadata"]


def create(connection: Connection) -> None:
    """Make the tables of a new database. This is what the migrations make, without the time to import Alembic."""
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISION,))
