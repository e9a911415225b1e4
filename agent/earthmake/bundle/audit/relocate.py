"""Finding a bundle's inputs on another machine."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ...runtime.core import stores
from ...runtime.core.errors import Declined
from ..folder import data_roots, read_manifest
from .record import raw_inputs, read_record


def locate_data(bundle: Path, given: Sequence[Path]) -> dict[str, Path]:
    """Find the bundle's roots. Each is whichever of the paths given, or of their children, has most of its files."""
    roots = data_roots(bundle)
    if not given:
        return roots
    places = _places(given)
    files = defaultdict(list)
    for root, path in raw_inputs(read_manifest(bundle)):
        files[root].append(path)
    for root, paths in files.items():
        if paths == [""]:  # the root is one file or store
            name = _recorded_name(bundle, root) or roots.get(root, Path()).name
            otherwise = roots[root] if stores.is_remote(roots.get(root, "")) else places[0] / name
            roots[root] = next((place for place in places if place.name == name), otherwise)
        else:
            roots[root] = max(places, key=lambda place: _fit(place, paths, roots.get(root, Path())))
    return roots


def _fit(place: Path, paths: list[str], before: Path) -> tuple[int, bool]:
    """Count the files that a place has. A catalog's paths fit its folder too, so the root keeps its sort."""
    return sum(stores.exists(stores.locate(place, path)) for path in paths), (place.suffix == ".json") == (
        before.suffix == ".json"
    )


def _places(given: Sequence[Path]) -> list[Path]:
    """List the paths given, and then their children."""
    children = []
    for path in given:
        stores.check_address(path)
        if not stores.exists(path):
            raise Declined(f"The data path {path} does not exist.")
        if path.is_dir():
            children += sorted(path.iterdir())
    return [path if stores.is_remote(path) else path.absolute() for path in (*given, *children)]


def _recorded_name(bundle: Path, root: str) -> str | None:
    record = read_record(bundle) or {"inputs": []}
    return next((entry["name"] for entry in record["inputs"] if entry["root"] == root), None)
