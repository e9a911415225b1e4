"""From a plan to its bundle."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from ..bundle import data_roots, write_bundle
from ..bundle.emit.hypothesis import register
from ..bundle.emit.workflow import emit
from ..bundle.folder import check_target, is_bundle
from ..catalog import Catalog
from ..config.settings import load_settings
from ..config.yamlfile import read_text
from ..plan import CheckedPlan, check_plan
from ..plan.exclusions import read_exclusions
from ..runner.processes import LOCK, alone


def open_catalog(data: Sequence[Path], *bundles: Path, exclude: Sequence[str] = ()) -> Catalog:
    """The data given, else those that one of the bundles was compiled with, else those of the settings."""
    known = next((roots for bundle in bundles if is_bundle(bundle) and (roots := data_roots(bundle))), None)
    catalog = Catalog.scan(data or known or load_settings().data)
    catalog.excluded = read_exclusions(exclude)
    return catalog


def compile_plan(
    plan: Path, out: Path, data: Sequence[Path] = (), force: bool = False, exclude: Sequence[str] = ()
) -> Path:
    """Check a plan and write its bundle. `force` overwrites hand edits, and keeps a copy of them."""
    check_target(out)
    checked = check_plan(read_text(plan), open_catalog(data, plan.parent, out, exclude=exclude), plan.parent, str(plan))
    in_place = plan.resolve().parent == out.resolve()
    write(checked, out, (plan.name, *checked.beside_plan) if in_place else (), force)
    return out


def write(checked: CheckedPlan, out: Path, own: tuple[str, ...] = (), force: bool = False) -> None:
    with alone(out) if (out / LOCK).exists() else nullcontext():
        write_bundle(out, emit(checked), checked.config, own, force)
        register(checked, out)
