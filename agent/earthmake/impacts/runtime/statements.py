"""The wording of an attribution, which follows from its interval."""

import math

LARGEST = 10_000  # no record can show a ratio or a return period to be larger than this


def _about(ratio: float) -> str:
    if ratio >= LARGEST:
        return f"over {LARGEST:,} times"
    return f"about {float(f'{ratio:.2g}'):,g} times"


def _at_least(ratio: float) -> str:
    """Write a lower bound with two significant digits, rounded down so that it stays one."""
    bound = min(ratio, LARGEST)
    digit = 10 ** (math.floor(math.log10(bound)) - 1) if bound >= 1.1 else 0.01
    return f"at least {math.floor(bound / digit + 1e-9) * digit:,g} times"


def on_likelihood(cause: str, ratio: float, low: float, high: float) -> str:
    """Word a probability ratio. `cause` is the sentence's start, as in "Global warming of 1.2 K has made"."""
    if math.isnan(low):
        return ""
    if low <= 1 <= high:
        leaning = "more" if ratio > 1 else "less"
        return f"No change in likelihood is detected: the estimate points to {leaning} likely, but the interval holds 1"
    if high < 1:
        if ratio == 0:
            return f"{cause} such an event less likely: it now lies beyond the fit's bound"
        return f"{cause} such an event less likely: {_about(1 / ratio)}, and {_at_least(1 / high)}"
    if math.isinf(ratio):
        return (
            f"{cause} such an event {_at_least(low)} as likely. The estimate is infinite, as the event "
            "lies beyond the fit's bound in the cooler climate"
        )
    if low >= LARGEST:
        return f"{cause} such an event {_about(ratio)} as likely"
    return f"{cause} such an event more likely: {_about(ratio)}, and {_at_least(low)}"


def on_intensity(cause: str, low: float, high: float, lower_tail: bool) -> str:
    """Word a change in the level of an event."""
    if math.isnan(low):
        return ""
    if low <= 0 <= high:
        return "No change in intensity is detected, as the interval holds 0"
    return f"{cause} such an event {'more' if (low > 0) != lower_tail else 'less'} intense"
