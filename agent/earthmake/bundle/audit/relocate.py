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
        before = roots.get(root, Path())
        if paths == [""]:  # the root is one file or store
            roots[root] = _by_name(_recorded_name(bundle, root) or before.name, places, before)
        else:
            roots[root] = max(places, key=lambda place: _fit(place, paths, before))
    return roots


def _by_name(name: str, places: list[Path], before: Path) -> Path:
    for place in places:
        if place.name == name:
            return place
    if stores.is_remote(before):  # its address holds on any machine
        return before
    return places[0] / name  # it is not there, and will be reported as missing


def _fit(place: Path, paths: list[str], before: Path) -> tuple[int, bool]:
    """Score a place by the files that it has."""
    count = sum(stores.exists(stores.locate(place, path)) for path in paths)
    # A catalog's paths fit its folder too. In that tie, a root that was a catalog stays one.
    is_same_sort = (place.suffix == ".json") == (before.suffix == ".json")
    return count, is_same_sort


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
    """Look up what a root was called where it was recorded. An export's config.yaml no longer says."""
    record = read_record(bundle) or {"inputs": []}
    for entry in record["inputs"]:
        if entry["root"] == root:
            return str(entry["name"])
    return None
