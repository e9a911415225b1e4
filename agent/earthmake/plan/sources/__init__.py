"""Sources of data. A `Form` in a module here adds a way to write one under a plan's `data`."""

from typing import Any

from ... import packs
from .source import Form


def forms() -> list[Form]:
    """List the forms of every pack. The form with no key of its own comes last."""
    return sorted(packs.declared("sources", Form, key="key").values(), key=lambda form: not form.key)


def form_of(entry: Any) -> Form:
    """Pick the form in which an entry under `data` is written."""
    *keyed, default = forms()
    for form in keyed:
        if isinstance(entry, dict) and form.key in entry:
            return form
    return default
