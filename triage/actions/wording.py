"""Figures, worded the same way in the window and on the command line."""


def percent(probability: float) -> str:
    """Round a probability without ever claiming certainty."""
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def signed(weight: float, digits: int = 1) -> str:
    return f"{weight:+.{digits}f}".replace("-", "−") if round(weight, digits) else f"{0:.{digits}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
