"""What a fetch job does: download what the user agreed to, keep it, and link it into the bundle."""

import json
from pathlib import Path
from typing import Any

from ...core import notes
from ...core.errors import Declined
from . import cds, esgf, https
from .ledger import Entry, readable

SERVICES = {"cds": cds, "esgf": esgf, "https": https}


def entries(manifest: dict[str, Any], config: dict[str, Any], bundle: Path) -> dict[str, Entry]:
    """Collect the downloads of all sources, by name."""
    store = (bundle / Path(config.get("downloads", "downloads")).expanduser()).absolute()
    found = {}
    for source in manifest["sources"].values():
        for name, download in source["details"].get("downloads", {}).items():
            found[name] = Entry(store, name, download)
    return found


def fetch(name: str, manifest: dict[str, Any], config: dict[str, Any], link_at: str) -> None:
    """Download an entry and link to its file, or for ESGF make a folder of links with the fixed fields in fx/."""
    output = Path(link_at)
    entry = entries(manifest, config, Path())[name]
    files = retrieve(entry, config)
    if entry.download["service"] != "esgf":
        link(output, files[0])
        return
    for file in files:
        is_fixed = file.name.partition("_")[0] in esgf.FIXED_FIELDS
        folder = output / "fx" if is_fixed else output
        link(folder / file.name, file)
    grid, version = files[0].parts[-3:-1]
    report = [("note", f"{entry.download['label']} came from ESGF in version {version}, on the grid {grid}.")]
    (output / notes.FILE).write_text(json.dumps(report), "utf-8")


def retrieve(entry: Entry, config: dict[str, Any]) -> list[Path]:
    """Download what is agreed to and not yet finished, and list its files."""
    with entry.in_use():
        download = entry.download
        if not entry.files:
            if str(config.get("agree_to_download", "")).lower() in ("true", "yes"):
                entry.agree()
            if not entry.is_agreed:
                raise Declined(
                    f"Nobody has agreed to download {download['label']} ({readable(entry.size)}). "
                    "Use `earthmake run`, or add `--config agree_to_download=true` to `snakemake`."
                )
            entry.finish(SERVICES[download["service"]].retrieve(download["request"], entry, config))
        return entry.files


def link(path: Path, file: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(file)
