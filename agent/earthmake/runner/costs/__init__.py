"""What the user must agree to before a run. Each module of a pack's `costs` has `pending(bundle)`."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ... import packs
from ...runtime.core.errors import Declined

log = logging.getLogger(__name__)
Approve = Callable[[str], bool]


@dataclass(frozen=True)
class Cost:
    text: str
    on_agreement: Callable[[], None] = lambda: None
    own_way: str = ""  # how to agree to a risk that --yes does not cover


class NotAgreed(Declined):
    def __init__(self, costs: list[Cost], with_yes: str) -> None:
        self.costs = costs
        ways = dict.fromkeys(cost.own_way or with_yes for cost in costs)
        super().__init__(
            "\n".join([*(cost.text for cost in costs), f"Nothing was run. To agree: {'; and '.join(ways)}"])
        )


def agree_to_all(text: str) -> bool:
    """Agree, as --yes does in advance."""
    log.warning("%s", text)
    return True


def require_agreement(bundle: Path, approve: Approve | None, only: str | None = None) -> None:
    """Go on only if nothing is pending, or the user agrees. With no one to ask, decline. `only` names one module."""
    costs: list[Cost] = []
    for pending in packs.functions("costs", "pending"):
        if only is None or pending.__module__ == f"{__name__}.{only}":
            costs += pending(bundle)
    text = "\n".join(cost.text for cost in costs)
    unseen = approve is agree_to_all and any(cost.own_way for cost in costs)
    if costs and (unseen or not (approve and approve(text))):
        raise NotAgreed(costs, f"earthmake run {bundle} --yes")
    for cost in costs:
        cost.on_agreement()
