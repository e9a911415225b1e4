"""Parameters that several operations share, and their checks."""

from typing import Annotated

from ..core.errors import Declined

Confidence = Annotated[float, "the level of the interval"]


def check_fraction(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise Declined(f"`{name}` is a fraction from 0 to 1, not {value:g}.")


def check_confidence(confidence: float | None) -> None:
    if confidence is not None and not 0.5 <= confidence < 1:
        raise Declined(f"`confidence` is a fraction from 0.5 to below 1, such as 0.95, not {confidence:g}.")


def confidence_in_words(confidence: float) -> str:
    """Write the level of an interval as findings state it."""
    return f"{confidence * 100:g}% confidence"
