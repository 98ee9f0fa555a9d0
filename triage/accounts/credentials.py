"""An account's secret: from its password command, else the system's keyring, else what the user typed in this run."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from triage.accounts.errors import AccountError, SignInNeeded
from triage.accounts.login import Login
from triage.files import data_folder

_SERVICE = "Triage"
_PIECE_LENGTH = 1000  # Windows keeps at most 1,280 characters, and a refresh token can be longer
_COMMAND_SECONDS = 120

_unsaved: dict[str, str] = {}


def local_folder(login: Login) -> Path:
    """Return the folder for what belongs to this computer, and must not travel with a database or its backups."""
    if not login.key.isalnum():
        raise AccountError(f"The settings of {login.address} are damaged.")
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = data_folder() / "accounts" / login.key
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_of(login: Login) -> str:
    if command := password_command(login):
        return run_password_command(command)
    if secret := _unsaved.get(login.key) or _read_keyring(login):
        return secret
    raise SignInNeeded(f"{login.address} needs {'you to sign in' if login.oauth_provider else 'its password'}.")


def has_secret(login: Login) -> bool:
    return bool(password_command(login) or _unsaved.get(login.key) or _read_keyring(login))


def remember(login: Login, secret: str) -> bool:
    """Put a secret in the keyring. Where there is none, keep it until this process ends, and return false."""
    import keyring

    with suppress(keyring.errors.KeyringError):
        _clear_keyring(login)
        for number, start in enumerate(range(0, len(secret), _PIECE_LENGTH)):
            keyring.set_password(_SERVICE, _entry(login, number), secret[start : start + _PIECE_LENGTH])
    if _read_keyring(login) == secret:
        _unsaved.pop(login.key, None)
        return True
    hold(login, secret)
    return False


def hold(login: Login, secret: str) -> None:
    """Keep a secret until this process ends."""
    _unsaved[login.key] = secret


def forget(login: Login) -> None:
    from keyring.errors import KeyringError, KeyringLocked

    try:
        _clear_keyring(login)
    except KeyringError as error:
        if isinstance(error, KeyringLocked) and not password_command(login):
            raise AccountError(f"The keyring is locked. Unlock it, so that {login.address} can be removed.") from error
    _unsaved.pop(login.key, None)
    shutil.rmtree(local_folder(login), ignore_errors=True)


def password_command(login: Login) -> str | None:
    path = _command_file(login)
    return os.fsdecode(path.read_bytes()) if path.exists() else None


def set_password_command(login: Login, command: str | None) -> None:
    if command:
        _command_file(login).write_bytes(os.fsencode(command))
    else:
        _command_file(login).unlink(missing_ok=True)


def run_password_command(command: str) -> str:
    """Return the first line that the command prints, as password managers expect."""
    try:
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, timeout=_COMMAND_SECONDS)
    except subprocess.TimeoutExpired:
        raise AccountError(f"The password command did not finish within {_COMMAND_SECONDS} seconds.") from None
    if done.returncode:
        raise AccountError(f"The password command failed, with exit status {done.returncode}.")
    if password := done.stdout.decode(errors="replace").partition("\n")[0].removesuffix("\r"):
        return password
    raise AccountError("The password command printed no password.")


def _command_file(login: Login) -> Path:
    # Not in the database: opening someone else's must never run a command.
    return local_folder(login) / "password-command"


def _entry(login: Login, number: int) -> str:
    return f"{login.address} ({login.key}, {number + 1})"


def _keyring_pieces(login: Login) -> list[str]:
    import keyring

    pieces: list[str] = []
    while piece := keyring.get_password(_SERVICE, _entry(login, len(pieces))):
        pieces.append(piece)
    return pieces


def _read_keyring(login: Login) -> str:
    from keyring.errors import KeyringError

    with suppress(KeyringError):
        return "".join(_keyring_pieces(login))
    return ""


def _clear_keyring(login: Login) -> None:
    import keyring

    for number in reversed(range(len(_keyring_pieces(login)))):
        keyring.delete_password(_SERVICE, _entry(login, number))
