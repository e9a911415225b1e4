"""Recording a bundle's results, and passing it on."""

from collections.abc import Sequence
from pathlib import Path

from ..bundle.audit import crate
from ..bundle.audit.compare import compare_inputs
from ..bundle.audit.record import describe_inputs, is_current, read_record, write_record
from ..bundle.audit.relocate import locate_data
from ..bundle.folder import read_config, write_config
from ..config.settings import Settings
from ..runner import conda
from ..runner.costs import Approve
from ..runtime.core import stores
from ..runtime.core.errors import Declined
from .run import run


def record(bundle: Path, settings: Settings, profile: str | None = None, approve: Approve | None = None) -> None:
    """Bring the results up to date, and make them the ones that `verify` compares with."""
    run(bundle, profile, approve=approve, settings=settings)
    write_record(bundle, conda.installed(bundle))


def export(bundle: Path, archive: Path | None, licence: str) -> Path:
    """Pack a bundle whose record is true of it, and return the archive."""
    recorded = read_record(bundle)
    if recorded and not is_current(bundle):
        raise Declined(f"{bundle} has changed since its results were recorded. First: earthmake record {bundle}")
    if recorded and any("sha256" not in entry for entry in recorded["inputs"]):
        raise Declined(f"The inputs of {bundle} are large, and have no checksums yet. First: earthmake record {bundle}")
    archive = archive or Path(f"{bundle.resolve().name}.crate.zip")
    crate.export(bundle, archive, licence)
    return archive


def unpack(archive: Path, out: Path, data: Sequence[Path]) -> list[str]:
    """Unpack an export and point it at the data. Returns the inputs that are missing or differ."""
    crate.unpack(archive, out)
    roots = locate_data(out, data)
    if data:
        paths = {name: stores.written(path) for name, path in roots.items()}
        write_config(out, read_config(out) | {"data": paths})
    recorded = read_record(out) or {"inputs": []}
    return [text for _, text in compare_inputs(recorded["inputs"], describe_inputs(out, roots))]
