"""Finding a bundle's inputs on another machine."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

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
        if paths == [""]:  # the root is one file
            name = _recorded_name(bundle, root) or roots.get(root, Path()).name
            roots[root] = next((place for place in places if place.name == name), places[0] / name)
        else:
            roots[root] = max(places, key=lambda place: sum((place / path).is_file() for path in paths))
    return roots


def _places(given: Sequence[Path]) -> list[Path]:
    """List the paths given, and then their children."""
    children = []
    for path in given:
        if not path.exists():
            raise Declined(f"The data path {path} does not exist.")
        if path.is_dir():
            children += sorted(path.iterdir())
    return [path.absolute() for path in (*given, *children)]


def _recorded_name(bundle: Path, root: str) -> str | None:
    record = read_record(bundle) or {"inputs": []}
    return next((entry["name"] for entry in record["inputs"] if entry["root"] == root), None)
