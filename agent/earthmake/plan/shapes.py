"""The regions of a call: those from a user's file are checked here and carried in the bundle, and many become a key."""

import math
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, TypeGuard

import numpy as np

from ..catalog import Catalog
from ..catalog.outline_files import SORT
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.files import digest
from ..runtime.core.kinds import Kind
from ..runtime.core.notes import Note
from ..runtime.core.value import Each, Value
from ..runtime.geo import coverage, outlines, regions, shares
from .graph import Node
from .scripts import carried_path

SUFFIXES = (".geojson", ".json", ".gpkg", ".shp", ".zip")
MAX_BYTES, MAX_REGIONS = 200_000_000, 500
NO_LABEL = ("", "-99", "None", "nan", "<NA>")  # Natural Earth gives France and Norway the ISO code -99
FAR = 15  # degrees from a feature's main part, beyond which another part is pointed out
_BESIDE_SHAPEFILE = (".shx", ".dbf", ".prj", ".cpg")
_KEYS = {"file", "geojson", "layer", "feature", "by", "surface", "lat", "lon"}


def read_shapes(node: Node, folder: Path | None, catalog: Catalog) -> dict[str, bytes]:
    """Resolve the regions that a call takes from files, and give those files by their paths in the bundle."""
    parameter = "outline" if node.form == "figure" else "region"
    files: dict[str, bytes] = {}

    def read(region: dict[str, Any]) -> list[dict[str, Any]]:
        resolved, content = read_region(region, folder, catalog)
        files.update(content)
        return resolved

    given = node.parameters.get(parameter)
    sweep = node.swept.get(parameter)
    if sweep:
        cases = dict(sweep.values)
        for label, region in sweep.values.items():
            if not is_drawn(region):
                continue
            if "by" in region:
                raise Declined("`by` makes many regions, so it cannot stand within `each`.")
            (cases[label],) = read(region)
        node.swept[parameter] = Each(sweep.key, cases)
    elif is_drawn(given) and "by" in given:
        if node.operation != "select":
            raise Declined("`by` belongs in a `select`. Leave it out for the outline of all the features.")
        del node.parameters[parameter]
        # Nobody asked for each feature by name, so one that the data do not cover may be left out.
        cases = {region["feature"]: region | {"optional": True} for region in read(given)}
        node.swept[parameter] = Each("region", cases)
    elif is_drawn(given):
        (node.parameters[parameter],) = read(given)
    return files


def read_region(
    region: dict[str, Any], folder: Path | None, catalog: Catalog
) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """Resolve the regions that an entry takes from a file, and give its files by their paths in the bundle."""
    file = find(region, folder, catalog)
    content = _content(file, _path(region))
    return _resolved(region, file, digest(b"".join(content.values()))[:16]), content


def keep_covered(node: Node, value: Value[Kind]) -> list[Note]:
    """Leave out those of all a file's features that the data do not cover, and name them."""
    sweep = node.swept.get("region")
    if not sweep or not all(is_drawn(region) and region.get("optional") for region in sweep.values.values()):
        return []
    grids = {item.data.grid for item in value if item.data.grid}
    covered = {}
    for label, region in sweep.values.items():
        with suppress(Declined):
            for grid in grids:
                coverage.check_grid(grid, regions.resolve(region))
            covered[label] = region
    left_out = [label for label in sweep.values if label not in covered]
    if not (covered and left_out):  # with none, `select` gives the cause
        return []
    node.swept["region"] = Each(sweep.key, covered)
    return [Note("warning", f"The data do not cover these regions, which are left out: {listing(left_out, 12)}.")]


def is_drawn(region: Any) -> TypeGuard[dict[str, Any]]:
    """Tell whether a region is an outline from a file. Plans of the first release write `geojson` for `file`."""
    return isinstance(region, dict) and ("file" in region or "geojson" in region)


def files_among(catalog: Catalog) -> list[Path]:
    """List the files of outlines among the data."""
    return [catalog.roots[root] / path for root, path in catalog.others.get(SORT, ())]


def find(region: dict[str, Any], folder: Path | None, catalog: Catalog) -> Path:
    """Find a region's file in the plan's folder, or else by its name among the data."""
    path = _path(region)
    if folder and (folder / path).is_file():
        return folder / path
    found = [file for file in files_among(catalog) if file.name == PurePosixPath(path).name]
    if len(found) > 1:
        raise Declined(f"The data hold several files named {found[0].name}: {listing(found, 3)}. Give only one.")
    if not found:
        raise Declined(f"{path} cannot be read: it is neither in the plan's folder nor among the data.")
    return found[0]


def box_of(region: dict[str, Any], catalog: Catalog) -> dict[str, Any]:
    """Give the box around a region from a file among the data."""
    whole = {key: entry for key, entry in region.items() if key != "by"}
    (resolved,) = _resolved(whole, find(region, None, catalog), "")
    return {"lat": resolved["lat"], "lon": resolved["lon"]}


def name_column(table: Any) -> str | None:
    """Choose the column that names the features: one that is called so, or else the first of texts that all differ."""
    text_columns = []
    for column in table.columns:
        if any(isinstance(entry, str) for entry in table[column]):
            text_columns.append(column)
    called_name = [column for column in text_columns if "name" in column.lower()]
    if called_name:
        return str(min(called_name, key=len))  # NAME before NAME_LONG
    for column in text_columns:
        if table[column].astype(str).is_unique:
            return str(column)
    return None


def _path(region: dict[str, Any]) -> str:
    return carried_path(str(region.get("file", region.get("geojson"))), "region", SUFFIXES, "regions/alps.geojson")


def _content(file: Path, path: str) -> dict[str, bytes]:
    """Read a file, and those that go with a Shapefile."""
    files = {path: file}
    if file.suffix == ".shp":
        for suffix in _BESIDE_SHAPEFILE:
            for beside in (file.with_suffix(suffix), file.with_suffix(suffix.upper())):
                if beside.is_file():
                    files[str(PurePosixPath(path).with_suffix(suffix))] = beside
    if sum(each.stat().st_size for each in files.values()) > MAX_BYTES:
        raise Declined(f"{path} is larger than {MAX_BYTES // 10**6} MB. Save the features that you need on their own.")
    return {name: each.read_bytes() for name, each in files.items()}


def _resolved(region: dict[str, Any], file: Path, checksum: str) -> list[dict[str, Any]]:
    """Give each region that an entry stands for its rows and boxes, and a checksum, so that an edit is a new script."""
    if region.keys() - _KEYS or {"feature", "by"} <= region.keys():
        raise Declined("A region with `file` may also have `layer`, `feature` or `by`, `surface`, `lat` and `lon`.")
    shared = {"file": _path(region)} | {key: region[key] for key in ("layer", "surface") if key in region}
    limits: dict[str, Any] = {key: region[key] for key in ("lat", "lon") if key in region}
    resolved = []
    try:
        for label, rows in _chosen(outlines.features(file, region.get("layer")), region).items():
            polygons = outlines.drawn(outlines.Drawn(str(file), region.get("layer"), tuple(rows)))
            named = {"feature": label, "rows": rows} if rows else {}
            resolved.append(shared | named | _boxes(polygons, limits, bool(rows)) | {"sha256": checksum})
    except Declined as cause:
        raise Declined(f"{shared['file']}: {cause}") from None
    return resolved


def _chosen(table: Any, region: dict[str, Any]) -> dict[str, list[int]]:
    """Give the rows of each region that is asked for, by its label. No rows stand for the whole file."""
    texts = table.drop(columns=table.geometry.name).convert_dtypes().astype(object).map(str)
    if "by" in region:
        return _groups(texts, str(region["by"]), name_column(table))
    if region.get("feature") is None:
        return {"": []}
    wanted = str(region["feature"])
    # A name as it is written comes first, then one in any case, and then a country's other names.
    lowered = texts.map(regions.key_of)
    for matches in (texts == wanted, lowered == regions.key_of(wanted), lowered.isin(regions.other_names(wanted))):
        if wanted not in NO_LABEL and matches.any(axis=None):
            return {wanted: np.flatnonzero(matches.any(axis=1)).tolist()}
    if wanted in map(str, table.index):  # a GeoJSON feature's id, if that is a number
        return {wanted: [table.index.get_loc(int(wanted))]}
    names = name_column(table)
    raise Declined(unknown("feature", wanted, set(texts[names] if names else texts.values.flat) - set(NO_LABEL)))


def _groups(texts: Any, column: str, names: str | None) -> dict[str, list[int]]:
    """Group the features by a column. One that has nothing there goes by its name, or by its number."""
    if column == "number" and column not in texts.columns:
        texts = texts.assign(number="")
    if column not in texts.columns:
        raise Declined(unknown("column", column, texts.columns))
    groups: dict[str, list[int]] = {}
    for row, label in enumerate(texts[column]):
        if label in NO_LABEL and names:
            label = texts[names].iloc[row]
        if label in NO_LABEL:
            label = f"feature {row + 1}"
        groups.setdefault(label, []).append(row)
    if len(groups) > MAX_REGIONS:
        raise Declined(f"Its column {column} makes {len(groups)} regions, and one step takes {MAX_REGIONS} at most.")
    return groups


def _boxes(polygons: list[Any], limits: dict[str, Any], is_one_feature: bool) -> dict[str, Any]:
    """Find the boxes around an outline and around its largest part, and the share of it that lies far from that."""
    import shapely

    parts = shapely.get_parts(outlines.clipped(polygons, regions.box_of(limits)))
    areas = shares.area_of(parts)
    if not areas.any():
        where = " within `lat` and `lon`" if limits else ""
        raise Declined(f"It holds no polygon with an area{where}.")
    main = parts[areas.argmax()]
    # The shortest way from a part to the main one may cross the date line.
    distances = [shapely.distance(parts, outlines.turned_by(main, turn)) for turn in outlines.TURNS]
    distance = np.min(distances, axis=0)
    far = round(float(areas[distance > FAR].sum() / areas.sum()), 2)
    boxes: dict[str, Any] = _box(shapely.bounds(parts))
    if len(parts) > 1:
        boxes["main"] = _box(shapely.bounds([main]))
    if far and is_one_feature:
        boxes["far"] = far
    return boxes


def _box(bounds: np.ndarray) -> dict[str, list[float]]:
    """Find the narrowest box around polygons with these bounds, which may lie either side of the date line."""
    west, south, east, north = bounds.T
    # Each western edge is tried as the box's own. Among very many islands, whole degrees will do.
    starts = np.unique(west) if len(west) < 1000 else np.unique(np.floor(west))
    spans = [float(((west - start) % 360 + east - west).max()) for start in starts]
    start, span = float(starts[np.argmin(spans)]), min(spans)
    lon = [0.0, 360.0] if span > 359 else _outwards(start, (start + span + 180) % 360 - 180)
    return {"lat": _outwards(max(south.min(), -90), min(north.max(), 90)), "lon": lon}


def _outwards(low: float, high: float) -> list[float]:
    return [math.floor(low * 1e4) / 1e4, math.ceil(high * 1e4) / 1e4]
