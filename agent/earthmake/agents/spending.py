"""What calls to models cost."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import astuple, dataclass


@dataclass
class Spent:
    calls: int = 0
    tokens: int = 0
    dollars: float = 0.0
    unpriced: int = 0  # calls to a model with no known price
    recalled: int = 0  # calls that an earlier run paid for
    cached: int = 0  # of the tokens, those that the provider read from its cache at a lower price

    @classmethod
    def total(cls, parts: Iterable["Spent"]) -> "Spent":
        columns = zip(*map(astuple, parts), strict=True)
        return cls(*map(sum, columns))

    def __str__(self) -> str:
        if not self.unpriced:
            cost = f"${self.dollars:.2f}"
        elif self.dollars:
            cost = f"${self.dollars:.2f} and {self.unpriced} with no known price"
        else:
            cost = "no known price"
        again = f" {self.recalled} more came from an earlier run." if self.recalled else ""
        cached = f" ({self.cached:,} from the provider's cache)" if self.cached else ""
        return f"Model calls: {self.calls}, with {self.tokens:,} tokens{cached} and {cost}.{again}"


_METER: ContextVar[list[Spent]] = ContextVar("meter")


@contextmanager
def metered() -> Iterator[list[Spent]]:
    """Collect what each model that is made meanwhile spends, whether or not its command ends with an answer."""
    token = _METER.set([])
    try:
        yield _METER.get()
    finally:
        _METER.reset(token)


def meter(spent: Spent) -> None:
    _METER.get([]).append(spent)
