"""Where an account is, and how to get in. Nothing here is secret."""

import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from triage.accounts.errors import AccountError

TLS_PORT, STARTTLS_PORT = 993, 143

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")
_CERTIFICATE_FILE_BYTES = 4 << 20


@dataclass(frozen=True)
class Server:
    host: str
    port: int = TLS_PORT
    starttls: bool = False

    def __str__(self) -> str:
        return f"{self.host}, port {self.port}, {'STARTTLS' if self.starttls else 'TLS'}"


@dataclass(frozen=True)
class Login:
    address: str
    user: str
    server: Server
    certificates: str | None = None  # PEM text, trusted in place of the system's authorities
    oauth_provider: str | None = None
    oauth_client_id: str | None = None
    # Names the account's secrets. It is random, so that a stranger's database cannot ask for them.
    key: str = field(default_factory=lambda: secrets.token_hex(8))


def checked_address(text: str) -> str:
    address = text.strip()
    if not (re.fullmatch(r"[^@\s]+@[^@\s]+", address) and address.isprintable()):
        raise AccountError(f"“{address}” is not a mail address. It should look like name@example.com.")
    return address.lower()


def read_certificates(path: Path) -> str:
    """Return the certificates in a PEM file, without any private key that lies beside them."""
    try:
        with path.open("rb") as file:
            found = _CERTIFICATE.findall(file.read(_CERTIFICATE_FILE_BYTES))
    except OSError as error:
        raise AccountError(f"{path} cannot be read: {error.strerror}.") from error
    if not found:
        raise AccountError(f"{path} holds no certificate. It must be a PEM file, with a BEGIN CERTIFICATE line.")
    return b"\n".join(found).decode()
