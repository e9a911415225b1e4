"""Sources of data. A module here that has a `FORM` adds a way to write one under a plan's `data`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from .source import Form


@cache
def forms() -> list[Form]:
    """The form with no key of its own comes last."""
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return sorted((module.FORM for module in modules if hasattr(module, "FORM")), key=lambda form: not form.key)


def form_of(entry: Any) -> Form:
    return next(form for form in forms() if not form.key or (isinstance(entry, dict) and form.key in entry))
