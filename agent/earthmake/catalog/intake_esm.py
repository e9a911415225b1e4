"""An intake-esm catalog: a JSON file that describes a table of assets (the ESM collection specification, 0.1.0)."""

import json
import os
import posixpath
import re
from pathlib import Path
from typing import Any, NamedTuple

from ..runtime.core import stores
from ..runtime.core.errors import Declined

MAX_BYTES = 2**30
# The usual columns for each facet, in the catalogs of CMIP6, CMIP5 and CORDEX.
COLUMNS = {
    "variable": ("variable_id", "variable"),
    "table": ("table_id", "mip_table", "table"),
    "dataset": ("source_id", "model"),
    "experiment": ("experiment_id", "experiment"),
    "member": ("member_id", "variant_label", "ensemble_member", "member"),
    "grid": ("grid_label",),
    "dates": ("time_range", "temporal_subset"),
}


class Asset(NamedTuple):
    path: str  # from the catalog's folder, or an address
    facets: dict[str, str]
    version: str
    is_store: bool

    @property
    def standard_name(self) -> str:
        """Give the name that CMIP would give its file. That of a store, or of a renamed file, may say less."""
        return "_".join(self.facets[facet] for facet in COLUMNS if facet in self.facets) + ".nc"


def read_assets(catalog: Path) -> list[Asset] | None:
    """List a catalog's assets without looking at any but the first. None if the file is not such a catalog."""
    try:
        described = json.loads(_read(catalog))
    except (ValueError, RecursionError) as error:
        raise Declined(f"{stores.written(catalog)} is not valid JSON: {error}.") from None
    if not isinstance(described, dict) or "assets" not in described:
        return None
    try:
        assets, rows = described["assets"], _rows(catalog, described)
        paths = [row[assets["column_name"]] for row in rows]
        formats = [assets.get("format") or row[assets["format_column_name"]] for row in rows]
    except (KeyError, TypeError, ValueError) as error:
        raise Declined(f"{stores.written(catalog)} is not a whole intake-esm catalog ({error!r}).") from None
    relative = [path for path in paths if not (stores.is_remote(path) or path.startswith(("/", "file:")))]
    base = _base(catalog, relative[:100])
    folder = os.path.realpath(catalog.parent)

    found = []
    for row, path, form in zip(rows, paths, formats, strict=True):
        if path:
            path = _from_folder(path, base, folder)
            stores.check_address(path)
            found.append(Asset(path, _facets(row), _version(row, path), form.startswith("zarr")))
    return found


def _from_folder(path: str, base: str, folder: str) -> str:
    """Write a path that starts at `base` from the catalog's folder. An address stays whole."""
    path = path.removeprefix("file://").rstrip("/")
    if stores.is_remote(path):
        return path
    path = posixpath.normpath(posixpath.join(base, path))
    if stores.is_remote(path):
        return stores.written(path)
    return os.path.relpath(path, folder)


def _version(row: dict[str, str], path: str) -> str:
    """Take the version from its column, or else from the last folder that is named like one."""
    stated = "v" + row.get("version", "").removeprefix("v")
    for name in (stated, *reversed(path.split("/"))):
        if re.fullmatch(r"v\d+", name):
            return name
    return ""


def _facets(row: dict[str, str]) -> dict[str, str]:
    facets = {}
    for facet, columns in COLUMNS.items():
        if value := next(filter(None, map(row.get, columns)), ""):
            facets[facet] = value
    return facets


def _rows(catalog: Path, described: dict[str, Any]) -> list[dict[str, str]]:
    import io

    import pandas as pd
    from pandas.io.common import infer_compression

    if described.get("catalog_dict") is not None:
        table = pd.DataFrame(described["catalog_dict"], dtype=object).fillna("").astype(str)
    else:
        name = described["catalog_file"].removeprefix("file://")
        file = Path(name) if stores.is_remote(name) else Path(_base(catalog, [name]), name)
        content = io.BytesIO(_read(file if stores.exists(file) else catalog.with_name(file.name)))
        table = pd.read_csv(content, dtype=str, keep_default_na=False, compression=infer_compression(name, "infer"))
    return table.to_dict("records")


def _base(catalog: Path, paths: list[str]) -> str:
    """Find where relative paths start: in the catalog's folder, or in one above it from which it was built."""
    if stores.is_remote(catalog):
        return str(catalog.parent)
    folder = Path(os.path.realpath(catalog.parent))
    for base in (folder, *folder.parents, Path.cwd()):
        if any((base / path).exists() for path in paths):
            return str(base)
    return str(folder)


def _read(file: Path) -> bytes:
    from ..runtime.io.readers.zarr_stores import file_system

    try:
        system, name = file_system(file)
        if (system.size(name) or 0) <= MAX_BYTES:
            return bytes(system.cat_file(name))
    except Exception as error:  # the libraries of the file systems share no base class
        raise Declined(f"{stores.written(file)} cannot be read ({type(error).__name__}: {error}).") from None
    raise Declined(f"{stores.written(file)} is larger than {MAX_BYTES // 2**30} GiB. Save a part of the catalog.")
