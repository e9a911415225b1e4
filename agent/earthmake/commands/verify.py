"""A rerun in a clean folder, compared with the recorded results."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..bundle import read_manifest
from ..bundle.audit.compare import (
    Moved,
    Tolerances,
    compare_findings,
    compare_inputs,
    compare_packages,
    compare_values,
    read_tolerances,
    variants_as_findings,
)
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
from ..bundle.folder import LEDGER, own_rules, read_config, read_ledger, workflow_paths, write_config
from ..bundle.staleness import plan_was_edited
from ..config.folders import home
from ..config.settings import Settings
from ..hooks import Hooks, every_pack
from ..runner import conda, run_bundle
from ..runner.costs import Approve
from ..runner.run import last_rules_with_numbers, run_from_reduced
from ..runtime.core import stores
from ..runtime.core.errors import Declined, Failed, listing
from .compile import compile_plan, write

MAX_LISTED = 20


@dataclass
class Verification:
    """`checks` holds each check's faults, of which a passed one has none. `skipped` says what was not done, and why."""

    bundle: Path
    checks: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    remedy: str = ""

    @property
    def passed(self) -> bool:
        return not any(self.checks.values())


@dataclass(frozen=True)
class _Original:
    """The bundle that is verified, and what its results came from."""

    bundle: Path
    manifest: dict[str, Any]
    record: dict[str, Any] | None
    findings: list[Path]  # the recorded ones and the present ones, as far as there are any
    tolerances: Tolerances
    roots: dict[str, Path]
    inputs: list[dict[str, Any]]  # as they are now

    @classmethod
    def read(cls, bundle: Path, data: Sequence[Path]) -> Self:
        manifest = read_manifest(bundle)
        record = read_record(bundle)
        places = (bundle / folder / "findings.json" for folder in (RECORDED, "results"))
        findings = [path for path in places if path.is_file()]
        if not findings:
            raise Declined(f"{bundle} has no results to compare with. Run it first.")
        tolerances = read_tolerances(bundle)
        roots = locate_data(bundle, data)
        return cls(bundle, manifest, record, findings, tolerances, roots, describe_inputs(bundle, roots))

    @property
    def values(self) -> Path:
        return self.bundle / RECORDED / "values" if self.record else self.bundle / "work"

    @property
    def changed_inputs(self) -> list[tuple[dict[str, Any], str]]:
        return compare_inputs(self.record["inputs"] if self.record else self.inputs, self.inputs)

    @property
    def simulators(self) -> list[Hooks]:
        return [pack for pack in every_pack() if pack.simulates(self.manifest)]


def verify(
    bundle: Path,
    settings: Settings,
    data: Sequence[Path] = (),
    reduced: bool = False,
    upgrade: bool = False,
    profile: str | None = None,
    approve: Approve | None = None,
) -> Verification:
    """Rerun with no cache and no model. `reduced` starts from the reduced data; `upgrade` compiles anew."""
    original = _Original.read(bundle, data)
    result = Verification(bundle)
    result.checks["files"] = [f"{path} is not as it was when the results were made" for path in _edited(original)]
    obstacle = "--reduced was given" if reduced else _obstacle_to_raw_data(original, data_given=bool(data))
    from_raw = not obstacle
    if from_raw:
        _check_inputs(original, result)
        if any("bytes" not in entry for entry in original.inputs):  # a file is missing, so a rerun would only fail
            return result
    else:
        steps = listing(_reading_steps(original.manifest))
        result.skipped["raw data"] = f"Not rerun, as {obstacle}: {steps}. Their recorded output was used."

    if own := own_rules(bundle):
        result.skipped["own rules"] = f"What the rules in {listing(own)} write is not made again or compared."

    (home() / "verify").mkdir(parents=True, exist_ok=True)
    clean = Path(tempfile.mkdtemp(dir=home() / "verify"))
    try:
        result.skipped |= _set_up(original, clean, from_raw, upgrade, settings)
        if from_raw:
            run_bundle(clean, profile, ["--until", *_last_rules(clean)], approve, cached=False)
        else:
            run_from_reduced(clean, approve)
    except Failed as failure:
        result.checks["rerun"] = [str(failure)]  # the folder stays, for its logs
        return result
    except BaseException:
        shutil.rmtree(clean)
        raise

    _compare(original, clean, from_raw, result)
    shutil.rmtree(clean)
    return result


def _last_rules(bundle: Path) -> list[str]:
    """Name the rules at which a rerun may stop, since all that follows them only draws and writes."""
    manifest = read_manifest(bundle)
    last = last_rules_with_numbers(manifest)
    if "robustness" in manifest:
        last[0] = "write_robustness"  # which follows write_findings
    return last


def _compare(original: _Original, clean: Path, from_raw: bool, result: Verification) -> None:
    """Compare the rerun's fields, findings and variants with the original's."""
    noisy = from_raw and bool(original.simulators)
    if noisy:
        result.skipped["fields"] = "The simulation ran again, so the findings are judged against the spread over seeds."
    else:
        _compare_fields(original, clean, from_raw, result)
    _compare_findings(original, clean, noisy, result)
    if "robustness" in original.manifest and from_raw and not noisy:
        _compare_variants(original, clean, result)
    elif "robustness" in original.manifest:
        result.skipped["variants"] = "They are compared only in a rerun from the raw data, with no new simulation."
    if original.record and not result.passed and result.checks.get("results/findings.json") == []:
        result.remedy = (
            f"The present findings are reproduced. If the change is meant: earthmake record {original.bundle}"
        )


def _edited(original: _Original) -> list[str]:
    """List the files that differ from the record, or without one from what the compiler wrote."""
    now = describe_code(original.bundle)
    if original.record:
        before = original.record["code"]
    else:
        before = {path: sha for path, sha in read_ledger(original.bundle).items() if path in now}
    return [path for path in sorted({*before, *now}) if before.get(path) != now.get(path)]


def _obstacle_to_raw_data(original: _Original, data_given: bool) -> str:
    """Say why the rerun cannot start from the raw data, or nothing if it can."""
    if original.inputs and not data_given and not any("bytes" in entry for entry in original.inputs):
        return "the raw data are not here (--data points at them)"
    for pack in original.simulators:
        if pack.obstacle(read_config(original.bundle)):
            return f"{pack.title} is not here"
    return ""


def _check_inputs(original: _Original, result: Verification) -> None:
    result.checks["inputs"] = [text for _, text in original.changed_inputs]
    if not original.record or any("sha256" not in entry for entry in original.record["inputs"]):
        result.skipped["checksums"] = "The inputs have no recorded checksums. `earthmake record` makes them."


def _reading_steps(manifest: dict[str, Any]) -> list[str]:
    """List the sources and steps of the rules that read raw data."""
    steps = []
    for rule in manifest["rules"].values():
        if rule["sources"]:
            steps += rule["sources"] + rule["steps"]
    return steps


def _set_up(original: _Original, clean: Path, from_raw: bool, upgrade: bool, settings: Settings) -> dict[str, str]:
    """Put the workflow into the clean folder, and return what cannot be as it was."""
    _copy(original.bundle, clean, original.roots)
    if upgrade or plan_was_edited(original.bundle):
        if from_raw:
            compile_plan(clean / "plan.yaml", clean, force=True, settings=settings)
        else:
            write(checked_as_stated(clean), clean, force=True)
    skipped = {}
    if original.record and not upgrade:
        skipped = _pin(clean, original.record["packages"])
    if not from_raw:
        _copy_reduced_data(clean, original.values)
    return skipped


def _compare_fields(original: _Original, clean: Path, from_raw: bool, result: Verification) -> None:
    """Find the first step whose value differs, and what changed there."""
    result.checks["fields"] = []
    for name, rule in value_names(read_manifest(clean)):
        recorded = value_files(original.values, name)
        if not recorded:
            result.skipped[f"field {name}"] = "It was not recorded, being large or new."
            continue
        step = name.partition("__")[0]
        items = compare_values(recorded, value_files(clean / "work", name), original.tolerances.of(step))
        if items:
            first = f"The first step that differs is {step}, in {listing(items, 5)}."
            result.checks["fields"] = [first, _cause(rule, original, clean, from_raw)]
            return


def _compare_findings(original: _Original, clean: Path, noisy: bool, result: Verification) -> None:
    rerun = read_json(clean / "results" / "findings.json")
    for path in original.findings:
        moved = compare_findings(read_json(path), rerun, original.tolerances, noisy)
        result.checks[str(path.relative_to(original.bundle))] = _listed(moved)


def _compare_variants(original: _Original, clean: Path, result: Verification) -> None:
    rerun = variants_as_findings(read_json(clean / "results" / "robustness.json"))
    for findings in original.findings:
        path = findings.with_name("robustness.json")
        if path.is_file():
            moved = compare_findings(variants_as_findings(read_json(path)), rerun, original.tolerances)
            result.checks[str(path.relative_to(original.bundle))] = _listed(moved)


def _listed(moved: list[Moved]) -> list[str]:
    lines = [str(row) for row in moved]
    if len(lines) > MAX_LISTED:
        lines[MAX_LISTED:] = [f"... and {len(lines) - MAX_LISTED} more"]
    return lines


def _copy(bundle: Path, clean: Path, roots: dict[str, Path]) -> None:
    for path in (*workflow_paths(bundle), LEDGER):
        (clean / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundle / path, clean / path)
    data = {name: stores.written(root) for name, root in roots.items()}
    write_config(clean, read_config(bundle) | {"data": data})


def _pin(clean: Path, packages: dict[str, list[str]]) -> dict[str, str]:
    """Have the rerun use the packages that were really installed, and say where it cannot."""
    unpinned = []
    for env, pins in packages.items():
        if not conda.pin(clean / "envs" / f"{env}.yaml", pins):
            unpinned.append(env)
    if not unpinned:
        return {}
    return {"packages": f"The recorded builds of {listing(unpinned)} are for another platform."}


def _copy_reduced_data(clean: Path, values: Path) -> None:
    """Put the recorded outputs of the jobs that read raw data where the rerun looks for them."""
    for name, rule in value_names(read_manifest(clean)):
        if not rule["sources"]:
            continue
        files = value_files(values, name)
        if not files:
            raise Declined(f"The reduced data of {name} were not recorded, so the raw data are needed.")
        for file in files:
            copy = clean / "work" / file.relative_to(values)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _cause(rule: dict[str, Any], original: _Original, clean: Path, from_raw: bool) -> str:
    """Say what changed at the rule whose value is the first to differ."""
    record = original.record
    if record is None:
        return "What changed there is not known, as no provenance was recorded."
    edited = [path for path, sha in describe_code(clean).items() if sha != record["code"].get(path)]
    changed = original.changed_inputs if from_raw else []
    causes = {
        "input data": [text for entry, text in changed if set(entry["sources"]) & set(rule["sources"])],
        "plan": _replanned(rule, read_manifest(clean), record, "plan.yaml" in edited),
        "operation": [path for path in edited if path.endswith((".py", ".toml", ".smk"))],
        "environment": compare_packages(record["packages"], conda.installed(clean)).get(rule["env"], []),
    }
    summary = "; ".join(f"{what}: {listing(found, 5)}" for what, found in causes.items() if found)
    return f"What changed there: {summary or 'nothing that was recorded, so the step may not be deterministic'}."


def _replanned(rule: dict[str, Any], manifest: dict[str, Any], record: dict[str, Any], plan_edited: bool) -> list[str]:
    """List a rule's steps that differ from the record. If none does, an edit of the plan may be one of its data."""
    steps = [step for step in manifest["steps"] if step["name"] in rule["steps"]]
    different = [step["name"] for step in steps if step != record["steps"].get(step["name"])]
    return rule["sources"] if plan_edited and not different else different
