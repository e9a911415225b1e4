"""The two ways in which a request can end without an answer."""

import difflib
from collections.abc import Iterable


class Declined(Exception):
    """The request or its input cannot be used. The message names the cause. Exit status 2."""


class Failed(Exception):
    """The request was sound, but its run did not finish. Exit status 1."""


def listing(names: Iterable[object], limit: int = 12) -> str:
    """Join names for a message, cutting a long list short."""
    every = [str(name) for name in names]
    rest = f" and {len(every) - limit} more" if len(every) > limit else ""
    return ", ".join(every[:limit]) + rest


def joined(names: Iterable[object]) -> str:
    """Write "A, B and C"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def nearest(name: str, valid: Iterable[str]) -> list[str]:
    """The valid names that a misspelt or shortened one may have meant."""
    by_lower = {choice.lower(): choice for choice in valid}
    wanted = name.lower()
    close = difflib.get_close_matches(wanted, by_lower, n=3, cutoff=0.7)
    longer = [choice for choice in sorted(by_lower) if len(wanted) > 2 and choice.startswith(wanted)]
    return [by_lower[choice] for choice in dict.fromkeys(close + longer)][:4]


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """The message for a name that is not among the valid ones."""
    choices = sorted(set(valid))
    close = nearest(str(name), choices)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    return f"Unknown {what} {name!r}.{hint} " + (f"Choices: {listing(choices, 60)}." if choices else "There are none.")
