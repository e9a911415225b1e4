"""The values that a bundle's jobs wrote, as far as they are those of its present plan, code and data."""

from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import xarray as xr

from ...runtime.core import stores
from ...runtime.core.errors import Declined
from ...runtime.core.events import last_attempts, read_events
from ...runtime.core.files import checksum
from ...runtime.core.value import Value
from ...runtime.io import store
from ..fingerprints import checksum_of
from ..folder import data_roots, read_manifest
from .record import RECORDED, dataset_names, raw_inputs, read_record, value_names


class StoredValues:
    """Checksums decide where the results are the recorded ones, so a copy loads. Else the files' times do."""

    def __init__(self, bundle: Path) -> None:
        self.bundle = bundle
        self.manifest = read_manifest(bundle)
        self.makers: dict[str, str] = {}  # for each value, the rule that writes it
        for maker, rule in self.manifest["rules"].items():
            self.makers |= dict.fromkeys(rule["outputs"], maker)
        self._checked: set[str] = set()

    def read(self, name: str) -> Value[xr.DataArray]:
        """Read a value, or say why the bundle has none that is up to date."""
        self._require_current(name, name)
        files = self._files(name)
        if not files:
            self._decline(f"{name} was too large to be recorded, and the bundle has no work/{name}.nc")
        return store.read(files)[0]

    def require_finished(self, step: str) -> None:
        if not (self.bundle / "results" / "findings.json").is_file():
            self._decline(f"{step} has not been computed")

    def require_same_inputs(self, sources: list[str], made: Path, step: str) -> None:
        """Decline if a file of these sources has changed since another file was made. One that is gone has not."""
        roots = data_roots(self.bundle)
        recorded = {(entry["root"], entry["path"]): entry.get("sha256") for entry in self._record.get("inputs", ())}
        for (root, path), users in raw_inputs(self.manifest).items():
            if root not in roots or set(users["sources"]).isdisjoint(sources):
                continue
            file = stores.locate(roots[root], path)
            expected = recorded.get((root, path))
            is_newer = stores.changed_at(file) > made.stat().st_mtime_ns
            if is_newer and not (expected and checksum_of(file) == expected):
                self._decline(f"{step} is out of date, since {file} has changed")

    @cached_property
    def _record(self) -> dict[str, Any]:
        """Read the record, if it is of the bundle's present code and findings."""
        record = read_record(self.bundle)
        findings = self.bundle / RECORDED / "findings.json"
        if record is None or not findings.is_file():
            return {}
        for path, expected in {**record["code"], "results/findings.json": checksum(findings)}.items():
            if not (self.bundle / path).is_file() or checksum(self.bundle / path) != expected:
                return {}
        return record

    def _files(self, name: str) -> list[Path]:
        """List a value's files: one, or one for each dataset."""
        rule = dict(value_names(self.manifest))[name]
        datasets = dataset_names(self.manifest, rule["sources"])
        folders = [self.bundle / "work"]
        if self._record:  # an export has only these
            folders.append(self.bundle / RECORDED / "values")
        for folder in folders:
            single = [folder / f"{name}.nc"]
            by_dataset = [folder / name / f"{dataset}.nc" for dataset in datasets]
            complete = [files for files in (single, by_dataset) if files and all(map(Path.is_file, files))]
            if complete:
                return max(complete, key=lambda files: _time(files[0]))  # an earlier plan may have left the other
        return []

    def _require_current(self, name: str, step: str) -> None:
        """Check a value, and all that it was made from."""
        if name in self._checked:
            return
        self._checked.add(name)
        rule = self.manifest["rules"][self.makers[name]]
        files = self._files(name)
        if not files and not self._record:
            self._decline(f"{step} has not been computed")
        for earlier in rule["reads"]:
            self._require_current(earlier, step)
        made = min(files, key=_time, default=self.bundle / "results" / "findings.json")
        self.require_same_inputs(rule["sources"], made, step)
        if self._record:  # its checksums have vouched for the code
            return
        for file in self._behind(name):
            if file.exists() and _time(file) > _time(made):
                self._decline(f"{step} is out of date, since {file.relative_to(self.bundle)} has changed")

    def _behind(self, name: str) -> list[Path]:
        """List the files in the bundle of which a change would have a value made again."""
        maker = self.makers[name]
        rule = self.manifest["rules"][maker]
        paths = [f"scripts/{maker}.py"]
        paths += [file for node, file in self.manifest["scripts"].items() if node in rule["outputs"]]
        if not self._ran_since_compiled():  # only Snakemake can tell whether the new manifest concerns this value
            paths.append("manifest.json")
        files = [self.bundle / path for path in paths]
        for earlier in rule["reads"]:
            files += self._files(earlier)
        return files

    def _ran_since_compiled(self) -> bool:
        """Tell whether Snakemake has been through the workflow since it was last compiled."""
        # Compiling removes the findings. A run in which a job fails still goes on with all that it can.
        events = read_events(self.bundle, since=(self.bundle / "manifest.json").stat().st_mtime)
        return (self.bundle / "results" / "findings.json").is_file() or bool(last_attempts(events, "failed"))

    def _decline(self, cause: str) -> NoReturn:
        raise Declined(f"{cause}. Run it with: earthmake run {self.bundle}")


def _time(file: Path) -> int:
    return file.stat().st_mtime_ns
