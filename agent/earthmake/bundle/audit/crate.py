"""A bundle as one archive: a Workflow Run RO-Crate with its reduced data, and no raw input, key or home path."""

import json
import re
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

from ...config.folders import home
from ...config.secrets import redacted
from ...hooks import every_pack
from ...runtime.core import stores
from ...runtime.core.errors import Declined
from ...runtime.core.files import atomic, checksum
from ..folder import LEDGER, check_target, data_roots, read_config, read_manifest, workflow_paths, write_config
from .record import RECORDED, TOLERANCES, raw_inputs, read_json, read_record

PROFILES = {
    "https://w3id.org/ro/wfrun/process/0.5": "Process Run Crate",
    "https://w3id.org/ro/wfrun/workflow/0.5": "Workflow Run Crate",
    "https://w3id.org/workflowhub/workflow-ro-crate/1.0": "Workflow RO-Crate",
}
MAX_UNPACKED_BYTES = 20 * 2**30
TEXT = (".json", ".jsonl", ".html", ".txt", ".md", ".log", ".yaml")


def export(bundle: Path, archive: Path, licence: str) -> None:
    manifest, record = read_manifest(bundle), read_record(bundle)
    if record is None:
        raise Declined(f"{bundle} has no recorded results. Run it first.")
    if archive.exists():
        raise Declined(f"{archive} exists, and is left alone. Choose another name.")
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(scratch, "bundle")
        paths = _stage(bundle, staged)
        crate = _describe(staged, paths, manifest, record, licence)
        with atomic(archive) as draft:
            crate.write_zip(draft)


def unpack(archive: Path, out: Path) -> None:
    """Extract an export into a new folder."""
    check_target(out)
    if out.exists() and any(out.iterdir()):
        raise Declined(f"{out} is not empty, and is left alone.")
    try:
        with zipfile.ZipFile(archive) as packed:
            _check_archive(packed, archive)
            packed.extractall(out)
    except (zipfile.BadZipFile, FileNotFoundError) as error:
        raise Declined(f"{archive} cannot be read as an archive: {error}") from None
    read_manifest(out)  # it declines a format that is too new


def _check_archive(packed: zipfile.ZipFile, archive: Path) -> None:
    """Refuse an archive that has a link or a path that leads out, is too large, or is no export."""
    for entry in packed.infolist():
        path = PurePosixPath(entry.filename.replace("\\", "/"))
        is_link = stat.S_ISLNK(entry.external_attr >> 16)  # ZIP keeps a Unix mode in the upper bits
        if path.is_absolute() or ".." in path.parts or is_link:
            raise Declined(f"{archive} is refused: {entry.filename!r} leads out of its folder.")
    if sum(entry.file_size for entry in packed.infolist()) > MAX_UNPACKED_BYTES:
        raise Declined(f"{archive} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB.")
    if "manifest.json" not in packed.namelist():
        raise Declined(f"{archive} is not an export of a bundle: it has no manifest.json.")


def _stage(bundle: Path, staged: Path) -> list[str]:
    """Copy what an export holds, with no key and no path of this machine in its results, and list the files."""
    workflow = [*workflow_paths(bundle), LEDGER, TOLERANCES]
    results = []
    for file in (bundle / "query.json", *sorted(bundle.glob("results/**/*")), *sorted(bundle.glob("history/**/*"))):
        if file.is_file() and not file.is_symlink():  # a link could bring in any file of this machine
            results.append(str(file.relative_to(bundle)))

    roots = data_roots(bundle)
    local_paths = _local_paths(bundle, roots)
    for path in (*workflow, *results):
        (staged / path).parent.mkdir(parents=True, exist_ok=True)
        if path in results and path.endswith(TEXT):
            text = redacted((bundle / path).read_text("utf-8", "replace"))
            (staged / path).write_text(_without_paths(text, local_paths), "utf-8")
        else:
            shutil.copyfile(bundle / path, staged / path)
    write_config(staged, {"data": _roots_elsewhere(roots, read_manifest(bundle))})
    return list(dict.fromkeys([*workflow, *results, "config.yaml"]))


def _local_paths(bundle: Path, roots: dict[str, Path]) -> dict[str, str]:
    """Give the paths of this machine that results may mention, each with the name that stands for it."""
    names = {}
    for name, path in (read_config(bundle) | roots).items():
        if str(path).startswith("/"):
            names[str(path)] = name
    names |= {str(bundle.resolve()): "bundle", str(home()): "earthmake", str(Path.home()): "home"}
    names.pop("/", None)
    return names


def _without_paths(text: str, names: dict[str, str]) -> str:
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # A match must start a path, so that a picture's base64 stays as it is. In JSON, a line starts after "\n".
    pattern = rf"(?:(?<![A-Za-z0-9+/])|(?<=\\n))(?:{longest_first})\b"
    return re.sub(pattern, lambda match: f"[{names[match[0]]}]", text)


def _roots_elsewhere(roots: dict[str, Path], manifest: dict[str, Any]) -> dict[str, str]:
    """Keep each address, and put the other roots beside the bundle. A file that no job reads is left out."""
    used = {root for root, _ in raw_inputs(manifest)}
    elsewhere = {}
    for name, path in roots.items():
        if stores.is_remote(path):
            elsewhere[name] = stores.written(path)
        elif name in used or not path.is_file():
            suffix = ".json" if path.suffix == ".json" else ""  # by which a catalog is known
            elsewhere[name] = f"../{name}{suffix}"
    return elsewhere


def _describe(staged: Path, paths: list[str], manifest: dict[str, Any], record: dict[str, Any], licence: str) -> Any:
    """Make the crate: the workflow with its files and environments, and the run that gave the recorded results."""
    crate = _new_crate(manifest, licence)
    workflow = crate.add_workflow(staged / "Snakefile", "Snakefile", main=True, lang="snakemake")
    files = {}
    for path in paths:
        if path != "Snakefile":
            properties = {"name": path, "sha256": checksum(staged / path)}
            files[path] = crate.add_file(staged / path, path, properties=properties)

    inputs = []
    for number, entry in enumerate(record["inputs"], 1):
        inputs.append(_add_entity(crate, f"#input-{number}", "File", **_input_properties(entry)))
    environments = []
    for env, pins in record["packages"].items():
        properties = {"name": f"conda environment {env}", "softwareRequirements": pins}
        environments.append(_add_entity(crate, f"#environment-{env}", "SoftwareApplication", **properties))
    workflow["softwareRequirements"] = environments

    run = _add_entity(
        crate,
        "#run",
        "CreateAction",
        name="The run whose results are recorded",
        description=_simulations(staged),
        endTime=record["recorded"],
        instrument=workflow,
        object=[files["plan.yaml"], *inputs],
        result=[file for path, file in files.items() if path.startswith("results/")],
    )
    crate.root_dataset["mentions"] = [run]
    return crate


def _new_crate(manifest: dict[str, Any], licence: str) -> Any:
    from rocrate.rocrate import ROCrate

    crate = ROCrate(version="1.1")
    crate.name = manifest["question"]
    crate.license = licence
    summary = f"A Snakemake workflow compiled by Earthmake {manifest['earthmake']}, and its run."
    crate.description = " ".join([summary, *manifest["assumptions"]])
    crate.metadata.extra_contexts.append("https://w3id.org/ro/terms/workflow-run/context")
    profiles = []
    for address, name in PROFILES.items():
        profiles.append(_add_entity(crate, address, "CreativeWork", name=name, version=address.rpartition("/")[2]))
    crate.root_dataset["conformsTo"] = profiles
    return crate


def _add_entity(crate: Any, identifier: str, kind: str, /, **properties: Any) -> Any:
    from rocrate.model import ContextEntity

    stated = {name: value for name, value in properties.items() if value}
    return crate.add(ContextEntity(crate, identifier, {"@type": kind, **stated}))


def _simulations(staged: Path) -> str:
    """Describe the runs of each pack's model, from the staged record, which has no path of this machine."""
    record = read_json(staged / RECORDED / "provenance.json")
    sentences = []
    for pack in every_pack():
        if record.get(pack.name):
            sentences.append(f"The runs of {pack.title}: {json.dumps(record[pack.name])}")
    return " ".join(sentences)


def _input_properties(entry: dict[str, Any]) -> dict[str, Any]:
    """Describe a raw input in the terms of schema.org."""
    version = re.search(r"(?:^|/)(v\d+)/", entry["path"])
    return {
        "name": entry["path"] or entry["name"],
        "description": f"Raw input, not included. Dataset: {', '.join(entry['datasets'])}.",
        "contentSize": str(entry.get("bytes", "")),
        "sha256": entry.get("sha256"),
        "identifier": entry.get("tracking_id"),
        "version": version[1] if version else None,
        "license": entry.get("license"),
        "creditText": " ".join(entry[name] for name in ("doi", "references", "further_info_url") if name in entry),
    }
