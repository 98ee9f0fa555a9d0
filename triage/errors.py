"""Failures that are the world's fault, not ours. Their text is written for the user."""


class TriageError(Exception):
    """Something could not be read or written."""


class Cancelled(Exception):
    """Work stopped because the engine was closed."""
