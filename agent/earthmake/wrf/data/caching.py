"""Find something among the data once, however many topics, recipes and sources ask for it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from ...catalog import Catalog

T = TypeVar("T")


def once_per_catalog(find: Callable[[Catalog], T]) -> Callable[[Catalog], T]:
    """Keep a function's result in the catalog that it was given. A catalog cannot be a key of `functools.cache`."""
    key = f"{find.__module__}.{find.__name__}"

    @wraps(find)
    def cached(catalog: Catalog) -> T:
        if key not in catalog.of_packs:
            catalog.of_packs[key] = find(catalog)
        found: T = catalog.of_packs[key]
        return found

    return cached
