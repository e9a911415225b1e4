"""Whether a finding's number differs significantly from zero, judged by the calls that made it."""

from . import Call, Row

SIGNED = {"trend", "change", "subtract", "regression", "correlation"}  # for their results, zero means no effect
SIZES = {"absolute", "variability", "divide"}  # and for these it does not


def is_significant(row: Row, calls: list[Call]) -> bool | None:
    """Give the result of a number's test, or None if it has none."""
    if "p" in row:
        return bool(row["p"] < alpha_of(calls))
    # A mean across runs has no p-value. Its interval is its test, where zero means no effect.
    if "low" in row and "high" in row and _is_mean_of_effects(calls):
        return not row["low"] <= 0 <= row["high"]
    return None


def alpha_of(calls: list[Call]) -> float:
    """Give the level of a finding's test, which goes with that of its interval."""
    for call in reversed(calls):
        confidence = call["parameters"].get("confidence")
        if isinstance(confidence, float):
            return 1 - confidence
    return 1 - 0.95


def is_difference_of_effects(calls: list[Call]) -> bool:
    """Tell whether a finding is a difference of trends or changes, which a reader may take to have been tested."""
    operations = _deciding_operations(calls)
    return operations[-1:] == ["subtract"] and ("trend" in operations or "change" in operations)


def _is_mean_of_effects(calls: list[Call]) -> bool:
    operations = _deciding_operations(calls)
    if operations[-1:] != ["ensemble_mean"]:
        return False
    for name in reversed(operations):
        if name == "subtract":
            # An earlier subtraction derives a quantity, such as P - E, and is no effect.
            return operations[-2] == "subtract"
        if name in SIGNED | SIZES:
            return name in SIGNED
    return False


def _deciding_operations(calls: list[Call]) -> list[str]:
    """Name the operations that decide what a number means."""
    return [call["operation"] for call in calls if call["operation"] not in ("convert", "select")]
