"""Finding a bundle's inputs on another machine."""

from collections.abc import Sequence
from pathlib import Path

from ...runtime.core.errors import Declined
from ..folder import data_roots, read_manifest
from .record import raw_inputs, read_record


def locate_data(bundle: Path, given: Sequence[Path]) -> dict[str, Path]:
    """The bundle's roots. Each is whichever of the paths given, or of their children, holds most of its files."""
    roots = data_roots(bundle)
    if absent := [path for path in given if not path.exists()]:
        raise Declined(f"The data path {absent[0]} does not exist.")
    places = [path.absolute() for path in given]
    places += [child for place in places if place.is_dir() for child in sorted(place.iterdir())]
    inputs, record = raw_inputs(read_manifest(bundle)), read_record(bundle) or {"inputs": []}
    names = {entry["root"]: entry["name"] for entry in record["inputs"] if not entry["path"]}
    for root in {root for root, _ in inputs} if given else ():
        paths = [path for name, path in inputs if name == root]
        if paths == [""]:  # the root is one file
            wanted = names.get(root) or roots.get(root, Path()).name
            roots[root] = next((place for place in places if place.name == wanted), places[0] / wanted)
        else:
            roots[root] = max(places, key=lambda place: sum((place / path).is_file() for path in paths))
    return roots
