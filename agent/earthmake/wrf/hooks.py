"""WRF's part in the core's commands. Each method imports its own work, so that other commands start quickly."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hooks import Hooks, Manifest, Repair, Verdict
from ..runtime.core.errors import Declined, listing

if TYPE_CHECKING:
    from ..config.settings import Settings


class Wrf(Hooks):
    name = "wrf"
    title = "WRF"

    def has_data(self, catalog: Any) -> bool:
        from .data.cases import cases_in

        return bool(_has_output_or_tracks(catalog) or cases_in(catalog).folders or cases_in(catalog).grib)

    def data_rows(self, catalog: Any) -> list[dict[str, Any]]:
        if not _has_output_or_tracks(catalog):
            return []
        from .data.runs import summarise_runs
        from .data.storms import summarise_storms

        return summarise_runs(catalog) + summarise_storms(catalog)

    def data_remarks(self, catalog: Any) -> list[str]:
        from .data.cases import cases_in

        names = cases_in(catalog).folders
        return [f"WRF cases: {listing(names, 6)}"] if names else []

    def unreadable(self, catalog: Any) -> list[str]:
        if not _has_output_or_tracks(catalog):
            return []
        from .data.runs import unreadable_output
        from .data.storms import unreadable_tracks

        return unreadable_output(catalog) + unreadable_tracks(catalog)

    def describe_data(self, catalog: Any, words: str) -> list[str]:
        from .data.cases import cases_in
        from .plan.case import describe_cases

        lines = []
        if not words or "wrf" in words.lower():
            lines = describe_cases(cases_in(catalog))
        for row in self.data_rows(catalog):
            if row["variable"] == "best_track":
                lines.append(
                    f"Best tracks (source `best_track`) of {row['dataset']}, {row['period']}: {row['grids'][0]}"
                )
                continue
            lines.append(
                f"WRF output (source `wrfout`), experiment {row['experiment']}, domain {row['grids'][0]}, "
                f"{row['period']}: members {listing(row['members'])}"
            )
        return lines

    def describe_means(self, settings: "Settings") -> str:
        from .plan.site import site_settings
        from .runtime.simulation.fields import FIELDS

        if self.obstacle(site_settings(settings)):
            return "WRF is not installed, so no simulation can be run."
        changed = "physics, the climate or the land use"
        return f"WRF is installed. A treatment changes {changed}, or adds to or scales one of: {', '.join(FIELDS)}."

    def examine(self, settings: "Settings") -> Verdict:
        from .commands.doctor import examine_installation

        return examine_installation(settings)

    def obstacle(self, config: Mapping[str, Any]) -> str:
        from .runtime.simulation.installation import Installation

        try:
            Installation.find(config).program("wrf")
        except Declined as cause:
            return str(cause)
        return ""

    def progress(self, bundle: Path) -> list[str]:
        from .running.progress import simulated_times

        return simulated_times(bundle)

    def core_hours(self, bundle: Path, sources: list[dict[str, Any]]) -> float:
        from .running.costs import core_hours

        return core_hours(bundle, sources)

    def explain_failure(self, bundle: Path, job: dict[str, Any]) -> str:
        from .running.failures import cause_of

        cause = cause_of(bundle, job)
        return f"{cause.name}. {cause.advice}" if cause else ""

    def repair(self, bundle: Path, since: float, model: str | None, settings: "Settings") -> Repair | None:
        from .running.repairs import repair

        return repair(bundle, since, model, settings)

    def simulates(self, manifest: Manifest) -> bool:
        return any(map(_jobs, manifest["sources"].values()))

    def raw_inputs(self, source: dict[str, Any]) -> list[tuple[str, str]]:
        files = []
        for job in _jobs(source).values():
            files += job.get("grib", ())
        return files

    def provenance(self, bundle: Path, manifest: Manifest) -> dict[str, Any]:
        """Give what each segment of wrf.exe noted of its build and its ranks."""
        from ..bundle.audit.record import read_json

        records = {}
        for source in manifest["sources"].values():
            for folder in _jobs(source):
                for path in sorted((bundle / folder).glob("[0-9]*/done.json")):
                    records[str(path.parent.relative_to(bundle))] = read_json(path)
        return records

    def upgrade_item(self, item: dict[str, Any]) -> dict[str, Any]:
        if item["reader"] not in ("wrfout", "wrfrun"):  # as 0.1.0 named them
            return item
        reader = f"{__package__}.runtime.readers.{item['reader']}"
        return item | {"reader": reader, "kind": item["kind"] | {"whole_run": True}}


def _has_output_or_tracks(catalog: Any) -> bool:
    return bool(catalog.others.get("wrf_output") or catalog.others.get("best_track"))


def _jobs(source: dict[str, Any]) -> dict[str, Any]:
    return dict(source["details"].get("wrf_jobs", {}))
