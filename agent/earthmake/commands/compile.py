"""From a plan to its bundle."""

import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from ..bundle import data_roots, read_manifest, write_bundle
from ..bundle.arrivals import compare_sources
from ..bundle.audit.record import raw_inputs
from ..bundle.emit.hypothesis import register
from ..bundle.emit.manifest import build_manifest
from ..bundle.emit.workflow import emit
from ..bundle.folder import check_target, is_bundle, read_config, write_config
from ..bundle.origin import Cause, Origin, follow
from ..bundle.staleness import ORIGINALS, in_lines, note_nothing_new, originals_of
from ..catalog import Catalog
from ..config.settings import Settings, load_settings
from ..config.yamlfile import read_text
from ..plan import CheckedPlan, check_plan
from ..plan.exclusions import read_exclusions
from ..runner.costs import Approve
from ..runner.processes import LOCK, alone
from ..runtime.core.errors import Declined, listing
from ..runtime.core.files import digest
from .acquire import with_runs_named

log = logging.getLogger(__name__)
FILE_CLOCK_LAG_NS = 10**9 // 2  # files are stamped by a coarser clock


def open_catalog(settings: Settings, data: Sequence[Path], *bundles: Path, exclude: Sequence[str] = ()) -> Catalog:
    """Scan the data given, else those that one of the bundles was compiled with, else those of the settings."""
    known = next((roots for bundle in bundles if is_bundle(bundle) and (roots := data_roots(bundle))), None)
    catalog = Catalog.scan(data or known or settings.data, settings=settings)
    catalog.excluded = read_exclusions(exclude)
    return catalog


def compile_plan(
    plan: Path,
    out: Path,
    data: Sequence[Path] = (),
    force: bool = False,
    exclude: Sequence[str] = (),
    cause: Cause = "edit",
    settings: Settings | None = None,
    approve: Approve | None = None,
) -> Path:
    """Check a plan and write its bundle. `force` overwrites hand edits, and keeps a copy of them.

    `approve` is asked before ESGF is searched for a plan's `all` or `first`.
    """
    check_target(out)
    settings = settings or load_settings()
    text = with_runs_named(read_text(plan), settings, approve)
    scanned_ns = time.time_ns() - FILE_CLOCK_LAG_NS
    catalog = open_catalog(settings, data, plan.parent, out, exclude=exclude)
    checked = check_plan(text, catalog, plan.parent, str(plan))
    earlier = _compiled_before(plan.parent, out)
    if earlier and read_manifest(earlier)["plan_sha256"] == digest(text):
        cause = "data"
    in_place = plan.resolve().parent == out.resolve()
    write(checked, out, (plan.name, *checked.beside_plan) if in_place else (), force, cause, earlier)
    if not in_place:
        _remember_originals(plan, checked, out)
    note_nothing_new(out, scanned_ns)
    return out


def _remember_originals(plan: Path, checked: CheckedPlan, out: Path) -> None:
    """Keep where the plan's scripts and outlines came from, so that a later edit of them can be pointed out."""
    config = read_config(out)
    updated = {name: entry for name, entry in config.items() if name != ORIGINALS}
    if beside := [path for path in checked.beside_plan if (plan.parent / path).is_file()]:  # not among the data
        updated[ORIGINALS] = originals_of(plan, beside)
    if updated != config:
        write_config(out, updated)


def write(
    checked: CheckedPlan,
    out: Path,
    own: tuple[str, ...] = (),
    force: bool = False,
    cause: Cause = "question",
    earlier: Path | None = None,
    by_recipe: CheckedPlan | None = None,
) -> None:
    """Write a plan's bundle.

    `earlier` is the bundle of the plan that this one grew from. `by_recipe` is a revised plan without its hand edits.
    """
    with alone(out) if (out / LOCK).exists() else nullcontext():
        earlier = earlier or (_compiled_before(out) if "plan.yaml" in own else None)
        origin = _origin(checked, earlier, cause, by_recipe)
        write_bundle(out, emit(checked, origin), checked.config, own, force)
        register(checked, out)
    _tell(origin)
    for source in checked.sources.values():  # what the user should know before a costly run
        for text in source.details.get("before_run", ()):
            log.warning("Warning: %s", text)


def _compiled_before(*folders: Path) -> Path | None:
    """Find the first of the folders that has a bundle's manifest."""
    for folder in filter(is_bundle, folders):
        with suppress(Declined):  # one that was left half written is simply written again
            if {"plan_sha256", "sources"} <= read_manifest(folder).keys():
                return folder
    return None


def _origin(checked: CheckedPlan, earlier: Path | None, cause: Cause, by_recipe: CheckedPlan | None) -> Origin:
    manifest, code = build_manifest(checked, []), _code_of(checked)
    if earlier is None:
        return Origin(statements=follow(manifest, Origin(), cause, code))
    before = read_manifest(earlier)
    origin = Origin.of(before)
    if by_recipe:
        origin = origin.with_labels_of(build_manifest(by_recipe, []))
    found = compare_sources(before["sources"], manifest["sources"], earlier)
    taken_in = in_lines([arrival for arrival in found if not arrival.unused])
    same_files = raw_inputs(before).keys() == raw_inputs(manifest).keys()
    if same_files and not taken_in and before["plan_sha256"] == manifest["plan_sha256"]:
        return Origin(statements=follow(manifest, origin, "same", code), taken_in=origin.taken_in)
    return Origin(statements=follow(manifest, origin, cause, code), taken_in=taken_in)


def _code_of(checked: CheckedPlan) -> str:
    """Join the code of a plan's scripts, from the plan itself and from the files beside it."""
    scripts = [checked.node(name).script for name in checked.graph]
    in_plan = [script.code for script in scripts if script and script.code]
    return "\n".join([*in_plan, *checked.scripts.values()])


def _tell(origin: Origin) -> None:
    if origin.taken_in:
        log.warning("%s", "\n  ".join(["This takes in what has changed among the data:", *origin.taken_in]))
    outdated = list(dict.fromkeys(statement.where for statement in origin.statements if statement.outdated))
    if outdated:
        log.warning(
            "These were written for the plan as it was: %s. Until they are reworded in plan.yaml, the report marks "
            "the question and the assumptions, and takes such titles from the values.",
            listing(outdated),
        )
