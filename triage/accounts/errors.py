"""What can go wrong with an account, sorted by what should happen next."""

from triage.errors import TriageError


class AccountError(TriageError):
    """Trying again is unlikely to help."""


class Disconnected(AccountError):
    """The server is out of reach, or the line was cut. Try again soon."""


class Throttled(Disconnected):
    """The server asks for a pause."""

    def __init__(self, text: str, seconds: float) -> None:
        super().__init__(text)
        self.seconds = seconds


class Refused(AccountError):
    """The server turned one command down. The connection is still good."""


class SignInNeeded(AccountError):
    """The password or token is missing or wrong. Ask the user: more tries could lock the account."""
