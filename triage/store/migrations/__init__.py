"""Bring a database up to this release's schema."""

from collections.abc import Callable
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files(__name__)).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """Return the revisions of this release, the newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def upgrade(connection: Connection, progress: Callable[[float], object]) -> None:
    """Migrate inside the caller's transaction, so that a kill leaves the old schema whole."""
    config = _config()
    config.attributes.update(connection=connection, progress=progress)
    command.upgrade(config, "head")
