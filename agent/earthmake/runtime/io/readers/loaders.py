"""What a job needs of all readers: the code that a manifest names, and the checks that wait for the last chunk."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_waiting: ContextVar[list[Any]] = ContextVar("samples")  # each a `screening.Sample`


def full_reference(reference: str) -> str:
    """Spell out a manifest's `reader`, where a bare name is that of a module beside this one."""
    return reference if "." in reference or ":" in reference else f"{__package__}.{reference}"


def find_loader(reference: str) -> Any:
    """Import what a manifest names as an item's `reader`: a `Reader`, or a module with a function `load`."""
    found = pkgutil.resolve_name(full_reference(reference))
    return found() if isinstance(found, type) else found


@contextmanager
def final_checks() -> Iterator[list[Any]]:
    """On leaving, check the samples of the items that were loaded inside. Only then is it known what was read."""
    samples: list[Any] = []
    token = _waiting.set(samples)
    try:
        yield samples
    finally:
        _waiting.reset(token)
    for sample in samples:
        sample.check()


def check_finally(sample: Any) -> None:
    """Leave a sample to the `final_checks` around this call, if there are any."""
    _waiting.get([]).append(sample)
