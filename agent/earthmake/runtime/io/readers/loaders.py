"""What a job needs of all readers: the code that a manifest names, and the checks that wait for the last chunk."""

import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_waiting: ContextVar[list[Callable[[], None]]] = ContextVar("checks")


def full_reference(reference: str) -> str:
    """Spell out a manifest's `reader`, where a bare name is that of a module beside this one."""
    return reference if "." in reference or ":" in reference else f"{__package__}.{reference}"


def find_loader(reference: str) -> Any:
    """Import what a manifest names as an item's `reader`: a `Reader`, or a module with a function `load`."""
    found = pkgutil.resolve_name(full_reference(reference))
    return found() if isinstance(found, type) else found


@contextmanager
def final_checks() -> Iterator[None]:
    """On leaving, check the lazy items that were loaded inside. Only then is it known which chunks were read."""
    checks: list[Callable[[], None]] = []
    token = _waiting.set(checks)
    try:
        yield
    finally:
        _waiting.reset(token)
    for check in checks:
        check()


def check_finally(check: Callable[[], None]) -> None:
    """Leave a check to the `final_checks` around this call, if there are any."""
    _waiting.get([]).append(check)
