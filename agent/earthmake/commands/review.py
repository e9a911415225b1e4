"""What the user can say to a plan before any compute."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comment:
    """A wish in words, for the planner."""

    text: str


@dataclass(frozen=True)
class Edit:
    """The plan as the user changed it."""

    text: str


# It gets the plan's text, and remarks on it such as objections. True accepts the plan, and False ends the command.
Review = Callable[[str, str], bool | Comment | Edit]
