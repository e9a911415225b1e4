"""A region that a plan gives as a GeoJSON file: checked here, and carried in the bundle."""

import hashlib
from pathlib import Path

import numpy as np

from ..config.yamlfile import read_text
from ..runtime.core.errors import Declined
from ..runtime.geo import outlines
from .graph import Node
from .scripts import carried_path

MAX_BYTES = 100_000_000


def read_shapes(node: Node, folder: Path | None) -> dict[str, str]:
    """The file that a call's region names, by its path in the bundle.

    The region gains the file's box, for the checker, and its checksum, so that a new outline makes a new script.
    """
    parameter = "outline" if node.form == "figure" else "region"
    region = node.parameters.get(parameter)
    if not (isinstance(region, dict) and "geojson" in region):
        return {}
    if set(region) - {"geojson", "feature", "surface"}:
        raise Declined("A region with `geojson` may also have `feature` and `surface`, and nothing else.")
    if folder is None:
        raise Declined("This plan has no folder in which to find a `geojson` file.")
    path = carried_path(str(region["geojson"]), "region", (".geojson", ".json"), "regions/alps.geojson")
    text = read_text(folder / path, MAX_BYTES)
    try:
        polygons = outlines.from_geojson(text, None if region.get("feature") is None else str(region["feature"]))
    except Declined as cause:
        raise Declined(f"{path}: {cause}") from None
    points = np.concatenate([rings[0] for rings in polygons])
    lat = [max(float(points[:, 1].min()), -90), min(float(points[:, 1].max()), 90)]
    checksum = hashlib.sha256(text.encode()).hexdigest()[:16]
    node.parameters[parameter] = region | {"geojson": path, "lat": lat, "lon": _sector(polygons), "sha256": checksum}
    return {path: text}


def _sector(polygons: list[list[np.ndarray]]) -> list[float]:
    """West and east of the narrowest sector that holds the polygons, which may lie either side of the date line."""
    west = np.array([rings[0][:, 0].min() for rings in polygons])
    width = np.array([np.ptp(rings[0][:, 0]) for rings in polygons])
    starts = np.unique(np.floor(west))
    spans = [float(((west - start) % 360 + width).max()) for start in starts]
    start, span = float(starts[np.argmin(spans)]), min(spans)
    return [0.0, 360.0] if span > 359 else [start, round((start + span + 180) % 360 - 180, 6)]
