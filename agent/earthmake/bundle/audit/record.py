"""The recorded results of a bundle, with all that they came from. `verify` compares a rerun with these."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...hooks import every_pack
from ...runtime.core import stores
from ...runtime.core.errors import Declined
from ...runtime.core.files import checksum, make_durable, write_text
from ..fingerprints import checksum_of, size_of
from ..folder import data_roots, every_source, read_manifest, workflow_paths

RECORDED = "results/recorded"
TOLERANCES = "tolerances.yaml"
MAX_VALUE_BYTES = 50 * 2**20
CREDITS = ("tracking_id", "license", "further_info_url", "references", "doi")
_TOLERANCES = """# How far `earthmake verify` lets a number move: absolute + relative * the recorded number's size.
relative: 1.0e-6
absolute: 0
steps: {}  # a step's own, as in trend: {absolute: 0.001}
"""


def raw_inputs(manifest: dict[str, Any]) -> dict[tuple[str, str], dict[str, list[str]]]:
    """List each file from outside the bundle, as (root, path), with the sources and datasets that read it."""
    inputs: dict[tuple[str, str], dict[str, list[str]]] = {}
    for name, source in every_source(manifest).items():
        for (root, path), item in _files_of(source):
            if not root:  # the bundle makes it
                continue
            users = inputs.setdefault((root, path), {"sources": [], "datasets": []})
            dataset = item["keys"].get("dataset", name)
            if name not in users["sources"]:
                users["sources"].append(name)
            if dataset not in users["datasets"]:
                users["datasets"].append(dataset)
    return inputs


def _files_of(source: dict[str, Any]) -> Iterator[tuple[Sequence[str], dict[str, Any]]]:
    """Give each file of a source with an item that rests on it."""
    for item in source["items"]:
        for listed in item["files"].values():
            for file in listed:
                yield file, item
    for pack in every_pack():
        for file in pack.raw_inputs(source):  # such as the forcing of a simulation
            yield file, source["items"][0]


def describe_inputs(bundle: Path, roots: Mapping[str, Path], max_bytes: float = float("inf")) -> list[dict[str, Any]]:
    """Describe the raw inputs as they are. A missing one has no size, and none a checksum past `max_bytes` in all."""
    described = []
    present = []
    for (root, path), users in raw_inputs(read_manifest(bundle)).items():
        entry: dict[str, Any] = {"root": root, "path": path, "name": root, **users}
        described.append(entry)
        if root not in roots:
            continue
        file = stores.locate(roots[root], path)
        entry["name"] = file.name
        size = size_of(file)
        if size is not None:
            entry["bytes"] = size
            present.append((entry, file))

    total = sum(entry["bytes"] for entry, _ in present)
    for entry, file in present:
        if total <= max_bytes:
            entry["sha256"] = checksum_of(file)
        entry |= _credits(file)
    return described


def _credits(file: Path) -> dict[str, str]:
    """Read the attributes by which a file is identified and cited."""
    # These import NumPy and NetCDF, which a run with nothing to do never needs.
    from ...runtime.io.readers.opening import open_netcdf, opened
    from ...runtime.io.readers.zarr_stores import Zarr

    is_store = not file.is_file() or file.suffix == ".zip"
    try:
        with opened(file, Zarr().open if is_store else open_netcdf) as header:
            return {name: str(header.attrs[name]) for name in CREDITS if name in header.attrs}
    except Declined:  # tables and GRIB have no such attributes
        return {}


def describe_code(bundle: Path) -> dict[str, str]:
    """Take a checksum of each file that decides the results. Profiles only say where jobs run."""
    deciding = (path for path in workflow_paths(bundle) if not path.startswith(("profiles/", "README", "report/")))
    return {path: checksum(bundle / path) for path in deciding}


def value_files(folder: Path, name: str) -> list[Path]:
    """List the files of a value in `work/` or in the record: one, or one a dataset."""
    if (folder / f"{name}.nc").is_file():
        return [folder / f"{name}.nc"]
    return sorted(folder.glob(f"{name}/[!.]*.nc"))  # a hidden file is an unfinished draft


def value_names(manifest: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Name each value that a job writes, with its rule, inputs first."""
    for rule in manifest["rules"].values():
        if not rule["draws"]:
            for name in rule["outputs"]:
                yield name, rule


def dataset_names(manifest: dict[str, Any], sources: Iterable[str]) -> list[str]:
    """List the datasets of these sources, as the files of a value with one for each dataset are named."""
    names = []
    for source in sources:
        names += [item["job"] for item in manifest["sources"][source]["items"]]
    return list(dict.fromkeys(names))


def result_files(manifest: dict[str, Any]) -> list[str]:
    """List the files of numbers that a run ends with."""
    if "robustness" in manifest:
        return ["results/findings.json", "results/robustness.json"]
    return ["results/findings.json"]


def write_record(bundle: Path, packages: dict[str, list[str]], max_bytes: float = float("inf")) -> None:
    """Replace the record with the bundle's present results."""
    manifest = read_manifest(bundle)
    draft = bundle / "results" / ".recording"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for path in ("plan.yaml", *result_files(manifest)):
        shutil.copyfile(bundle / path, draft / Path(path).name)
    _copy_values(bundle / "work", draft / "values", manifest)
    provenance = {
        "recorded": datetime.now(UTC).isoformat(timespec="seconds"),
        "earthmake": manifest["earthmake"],
        "steps": {step["name"]: step for step in manifest["steps"]},
        "code": describe_code(bundle),
        "inputs": describe_inputs(bundle, data_roots(bundle), max_bytes),
        "packages": packages,
        **{pack.name: pack.provenance(bundle, manifest) for pack in every_pack()},
    }
    write_text(draft / "provenance.json", json.dumps(provenance, indent=1) + "\n")
    _replace_folder(bundle / RECORDED, draft)
    if not (bundle / TOLERANCES).exists():
        write_text(bundle / TOLERANCES, _TOLERANCES)


def _copy_values(work: Path, target: Path, manifest: dict[str, Any]) -> None:
    """Copy each value that is small enough, without the files of datasets that the plan no longer has."""
    datasets = dataset_names(manifest, manifest["sources"])
    for name, _ in value_names(manifest):
        files = [file for file in value_files(work, name) if file.stem in (name, *datasets)]
        if sum(file.stat().st_size for file in files) > MAX_VALUE_BYTES:
            continue
        for file in files:
            copy = target / file.relative_to(work)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _replace_folder(folder: Path, draft: Path) -> None:
    """Remove the old folder only once the new one is on the disk in its place."""
    old = folder.with_name(f".{folder.name}.old")
    make_durable(draft)
    if folder.exists():
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
    draft.rename(folder)
    make_durable(folder)
    shutil.rmtree(old, ignore_errors=True)


def read_record(bundle: Path) -> dict[str, Any] | None:
    if not (bundle / RECORDED).is_dir():
        return None
    return read_json(bundle / RECORDED / "provenance.json")


def is_current(bundle: Path) -> bool:
    """Tell whether the record is of the workflow and the findings that the bundle has now."""
    record = read_record(bundle)
    if not record or record["code"] != describe_code(bundle):
        return False
    findings = bundle / "results" / "findings.json"
    return findings.is_file() and checksum(findings) == checksum(bundle / RECORDED / "findings.json")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text("utf-8"))
    except (OSError, ValueError) as error:
        raise Declined(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
