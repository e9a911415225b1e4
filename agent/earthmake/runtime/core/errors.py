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
    text = ", ".join(every[:limit])
    if len(every) > limit:
        text += f" and {len(every) - limit} more"
    return text


def one_a_line(causes: list[str], limit: int = 8) -> str:
    """Join the causes of several refusals, cutting a long list short."""
    lines = causes[:limit]
    if len(causes) > limit:
        lines.append(f"... and {len(causes) - limit} more like these.")
    return "\n".join(lines)


def joined(names: Iterable[object]) -> str:
    """Write "A, B and C"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def nearest(name: str, valid: Iterable[str]) -> list[str]:
    """Find the valid names that a misspelt or shortened one may have meant."""
    by_lower = {choice.lower(): choice for choice in valid}
    wanted = name.lower()
    close = difflib.get_close_matches(wanted, by_lower, n=3, cutoff=0.7)
    if len(wanted) > 2:  # a letter or two begin too many names
        close += sorted(choice for choice in by_lower if choice.startswith(wanted))
    return [by_lower[choice] for choice in dict.fromkeys(close)][:4]


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """Write the message for a name that is not among the valid ones."""
    choices = sorted(set(valid))
    message = f"Unknown {what} {name!r}."
    if not choices:
        return f"{message} There are none."
    if close := nearest(str(name), choices):
        message += f" Did you mean {' or '.join(close)}?"
    return f"{message} Choices: {listing(choices, 60)}."
