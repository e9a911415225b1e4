"""A rerun in a clean folder, compared with the recorded results."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..bundle import read_manifest
from ..bundle.audit.compare import compare_findings, compare_inputs, compare_packages, compare_values, read_tolerances
from ..bundle.audit.record import (
    RECORDED,
    describe_code,
    describe_inputs,
    read_json,
    read_record,
    value_files,
    value_names,
)
from ..bundle.audit.relocate import locate_data
from ..bundle.audit.review import checked_as_stated
from ..bundle.folder import LEDGER, read_config, read_ledger, workflow_paths, write_config
from ..bundle.staleness import plan_was_edited
from ..config.folders import home
from ..hooks import Hooks, every_pack
from ..runner import conda, run_bundle
from ..runner.costs import Approve
from ..runner.run import run_from_reduced
from ..runtime.core.errors import Declined, Failed, listing
from .compile import compile_plan, write

MOST_LISTED = 20


@dataclass
class Verification:
    """`checks` holds each check's faults, of which a passed one has none. `skipped` says what was not done, and why."""

    bundle: Path
    checks: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return not any(self.checks.values())


def verify(
    bundle: Path,
    data: Sequence[Path] = (),
    reduced: bool = False,
    upgrade: bool = False,
    profile: str | None = None,
    approve: Approve | None = None,
) -> Verification:
    """Rerun with no cache and no model. `reduced` starts from the reduced data; `upgrade` compiles anew."""
    manifest, record, result = read_manifest(bundle), read_record(bundle), Verification(bundle)
    references = [
        path for path in (bundle / RECORDED / "findings.json", bundle / "results" / "findings.json") if path.is_file()
    ]
    if not references:
        raise Declined(f"{bundle} has no results to compare with. Run it first.")
    tolerances, roots = read_tolerances(bundle), locate_data(bundle, data)
    values = bundle / RECORDED / "values" if record else bundle / "work"
    before, now = record["code"] if record else read_ledger(bundle), describe_code(bundle)
    edited = [path for path in sorted({*before, *now}) if before.get(path) != now.get(path) and (record or path in now)]
    result.checks["files"] = [f"{path} is not as it was when the results were made" for path in edited]
    inputs = describe_inputs(bundle, roots)
    changed = compare_inputs(record["inputs"] if record else inputs, inputs)
    simulates = [pack for pack in every_pack() if pack.simulates(manifest)]
    if why := "--reduced was given" if reduced else _cannot_start_from_raw(bundle, inputs, simulates, bool(data)):
        steps = [
            step for rule in manifest["rules"].values() if rule["sources"] for step in rule["sources"] + rule["steps"]
        ]
        result.skipped["raw data"] = f"Not rerun, as {why}: {listing(steps)}. Their recorded output was used."
    else:
        result.checks["inputs"] = [text for _, text in changed]
        if not record or any("sha256" not in entry for entry in record["inputs"]):
            result.skipped["checksums"] = "The inputs have no recorded checksums. `earthmake record` makes them."
        if any("bytes" not in entry for entry in inputs):
            return result
    (home() / "verify").mkdir(parents=True, exist_ok=True)
    clean = Path(tempfile.mkdtemp(dir=home() / "verify"))
    try:
        _copy(bundle, clean, roots)
        if upgrade or plan_was_edited(bundle):
            if why:
                write(checked_as_stated(clean), clean, force=True)
            else:
                compile_plan(clean / "plan.yaml", clean, force=True)
        if record and not upgrade:
            result.skipped |= _pin(clean, record["packages"])
        if why:
            _seed(clean, values)
            run_from_reduced(clean, approve)
        else:
            run_bundle(clean, profile, ["--until", "write_findings"], approve, cached=False)
    except Failed as failure:
        result.checks["rerun"] = [str(failure)]  # the folder stays, for its logs
        return result
    except BaseException:
        shutil.rmtree(clean)
        raise
    noisy = bool(simulates) and not why
    if noisy:
        result.skipped["fields"] = "The simulation ran again, so the findings are judged against the spread over seeds."
    else:
        result.checks["fields"] = []
        for name, rule in value_names(read_manifest(clean)):
            if not (old := value_files(values, name)):
                result.skipped[f"field {name}"] = "It was not recorded, being large or new."
            elif items := compare_values(
                old, value_files(clean / "work", name), tolerances.of(name.partition("__")[0])
            ):
                cause = _cause(rule, bundle, clean, record, [] if why else changed)
                result.checks["fields"] = [
                    f"The first step that differs is {name.partition('__')[0]}, in {listing(items, 5)}.",
                    cause,
                ]
                break
    rerun = read_json(clean / "results" / "findings.json")
    for path in references:
        moved = [str(row) for row in compare_findings(read_json(path), rerun, tolerances, noisy)]
        more = [f"... and {len(moved) - MOST_LISTED} more"] if moved[MOST_LISTED:] else []
        result.checks[str(path.relative_to(bundle))] = moved[:MOST_LISTED] + more
    shutil.rmtree(clean)
    return result


def _cannot_start_from_raw(bundle: Path, inputs: list[dict[str, Any]], simulates: list[Hooks], data_given: bool) -> str:
    if inputs and not data_given and not any("bytes" in entry for entry in inputs):
        return "the raw data are not here (--data points at them)"
    for pack in simulates:
        if pack.obstacle(read_config(bundle)):
            return f"{pack.title} is not here"
    return ""


def _copy(bundle: Path, clean: Path, roots: dict[str, Path]) -> None:
    for path in (*workflow_paths(bundle), LEDGER):
        (clean / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundle / path, clean / path)
    write_config(clean, read_config(bundle) | {"data": {name: str(path) for name, path in roots.items()}})


def _pin(clean: Path, packages: dict[str, list[str]]) -> dict[str, str]:
    """Have the rerun use the packages that were really installed, and say where it cannot."""
    unpinned = [env for env, pins in packages.items() if not conda.pin(clean / "envs" / f"{env}.yaml", pins)]
    return {"packages": f"The recorded builds of {listing(unpinned)} are for another platform."} if unpinned else {}


def _seed(clean: Path, values: Path) -> None:
    for name, rule in value_names(read_manifest(clean)):
        if rule["sources"] and not value_files(values, name):
            raise Declined(f"The reduced data of {name} were not recorded, so the raw data are needed.")
        for file in value_files(values, name) if rule["sources"] else ():
            copy = clean / "work" / file.relative_to(values)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _cause(
    rule: dict[str, Any],
    bundle: Path,
    clean: Path,
    record: dict[str, Any] | None,
    changed: list[tuple[dict[str, Any], str]],
) -> str:
    """What changed at the first step that differs."""
    if record is None:
        return "What changed there is not known, as no provenance was recorded."
    manifest, now = read_manifest(clean), describe_code(clean)
    steps = {step["name"]: step for step in manifest["steps"] if step["name"] in rule["steps"]}
    replanned = [step for step in steps if steps[step] != record["steps"].get(step)]
    if not replanned and rule["sources"] and now["plan.yaml"] != record["code"].get("plan.yaml"):
        replanned = rule["sources"]
    code = [path for path in now if path.endswith((".py", ".toml", ".smk")) and now[path] != record["code"].get(path)]
    packages = compare_packages(record["packages"], conda.installed(clean)).get(rule["env"], [])
    causes = {
        "input data": [text for entry, text in changed if set(entry["sources"]) & set(rule["sources"])],
        "plan": replanned,
        "operation": code,
        "environment": packages,
    }
    said = "; ".join(f"{what}: {listing(found, 5)}" for what, found in causes.items() if found)
    return f"What changed there: {said or 'nothing that was recorded, so the step may not be deterministic'}."
