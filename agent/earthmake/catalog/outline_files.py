"""Files of regions among the data. They hold no climate data, and a question or a plan may name them."""

from contextlib import suppress
from pathlib import Path

from ..runtime.core.errors import Declined
from ..runtime.core.variables import Table
from ..runtime.geo.outlines import shapefile_in
from ..runtime.io.readers.reader import Reader

SORT = "outlines"  # in `Catalog.others`


class OutlineFile(Reader):
    name = SORT
    patterns = ("*.shp", "*.gpkg", "*.geojson", "*.zip")

    def recognises(self, path: Path, start: bytes) -> bool:
        return self.matches(path.name) or path.suffix == ".json"

    def describe(self, path: Path, variables: Table, asked_for: bool) -> str:
        if path.suffix.lower() != ".zip":
            return SORT
        with suppress(Declined):
            return shapefile_in(path) and SORT
        if asked_for:
            raise Declined(f"{path}: It is a zip archive, and not of one Zarr store or one Shapefile. Unpack it.")
        return "archives"
