"""What treatments take from outside their own entries: outlines, tables, and steps of the plan."""

from pathlib import Path
from typing import Any

from ...plan.graph import nodes_named, with_inputs
from ...plan.shapes import is_drawn, read_region
from ...plan.sources.source import Request
from ...runtime.core import units
from ...runtime.core.errors import Declined, listing
from ...runtime.core.files import digest
from ...runtime.core.grids import SPACE
from ...runtime.geo import coverage, regions
from .geometry import Layout
from .tables import WPS_TABLES, read_tables


class Inputs:
    """It collects the files that the bundle must carry, by their paths there."""

    def __init__(self, request: Request, case: Path | None) -> None:
        self.request = request
        self.case = case
        self.shapes: dict[str, bytes] = {}
        self.beside_plan: dict[str, str] = {}

    def region(self, given: str | dict[str, Any]) -> str | dict[str, Any]:
        """Check a region, and resolve one from a file."""
        if isinstance(given, dict) and given.keys() & {"each", "by"}:
            raise Declined("A treatment takes one region. Write a treatment for each.")
        if is_drawn(given):
            (given,), files = read_region(given, self.request.folder, self.request.catalog)
            self.shapes |= files
        if regions.resolve(given).point:
            raise Declined("A treatment takes a box or a shape, and not a point.")
        return given

    def tables(self, paths: list[str]) -> dict[str, str]:
        """Read an experiment's own tables, by their names in a job."""
        wanted = {Path(path).name: path for path in paths}
        if shared := wanted.keys() & WPS_TABLES:
            raise Declined(f"All experiments share the work of WPS, so one cannot have its own {listing(shared)}.")
        texts, beside_plan = read_tables(wanted, self.case, self.request.folder)
        self.beside_plan |= beside_plan
        return texts

    def step(self, name: str, part: str, layout: Layout) -> dict[str, str]:
        """Check that a step gives a change of temperature over the domain, and tell by a checksum how it is made."""
        graph = self.request.graph
        items = list(graph.nodes[name]["node"].kinds or ())
        if len(items) != 1:
            raise Declined(
                f"The step {name} must give one item, and gives {len(items)}. Use `ensemble_mean` or `select`."
            )
        kind = items[0].data
        if not kind.difference or units.conversion(kind.units or "K", "K", True) != (1, 0):
            raise Declined(f"The step {name} must be a change of temperature in K, as between two periods.")
        allowed = set(SPACE)
        if part == "air" and kind.level_units == "hPa":
            allowed.add("level")
        if extra := kind.dims - allowed:
            raise Declined(
                f"As the change of the {part}, {name} cannot vary with {listing(sorted(extra))}. Select or average."
            )
        if kind.grid and kind.dims & set(SPACE):
            lat, lon = layout.points(0)
            middle = tuple(size // 2 for size in lat.shape)
            coverage.check_grid(kind.grid, regions.resolve({"lat": float(lat[middle]), "lon": float(lon[middle])}))
        return {"step": name, "made": self._checksum(name)}

    def _checksum(self, name: str) -> str:
        """Give a checksum of a step's operations and data, so that a change to them gives the runs new folders."""
        graph = self.request.graph
        calls = []
        for node in nodes_named(graph, with_inputs(graph, [name])):
            runs = [(item.keys, item.data.variable, str(item.data.period)) for item in node.kinds or ()]
            calls.append(repr((node.operation, node.parameters, node.where, node.script, runs)))
        return digest("".join(sorted(calls)))[:16]
