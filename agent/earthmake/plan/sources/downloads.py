"""Downloads that a source asks the bundle to make.

Any form of source can use them. Describe each download, use its `file` wherever an input file goes, and pass the
source through `fetching`, which adds rules/fetch.smk and the entries under `details["downloads"]`:

    analysis = from_address("GFS 2020-09-01 00 UTC", ["https://..."], size=350_000_000, suffix=".grib2")
    era5 = from_cds("ERA5 2020-09-01", "reanalysis-era5-pressure-levels", {...}, size=90_000_000, suffix=".grib")
    source = fetching(Source([SourceItem(..., files={"paths": [analysis.file]}, ...)]), [analysis, era5], settings)

A source's own rule takes `download.path` as an input instead. Sizes are estimates in bytes. The runner shows their
sum and asks, and a job stops to ask again if the true size is half as much again.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...config.folders import home
from ...config.settings import Settings
from .source import Source

SCRIPT = """from earthmake.runtime.job import Job
from earthmake.runtime.io.fetching import fetch

job = Job(snakemake)
fetch(snakemake.wildcards.name, job.manifest, snakemake.config, snakemake.output[0])
"""


@dataclass(frozen=True)
class Download:
    service: Literal["esgf", "cds", "https"]
    label: str
    request: dict[str, Any]
    size: int
    suffix: str = ""

    @property
    def name(self) -> str:
        """The same request has the same name in every bundle, so that it is downloaded once."""
        digest = hashlib.sha256(json.dumps(self.request, sort_keys=True).encode()).hexdigest()[:12]
        return f"{re.sub(r'[^A-Za-z0-9-]+', '_', self.label)[:100]}_{digest}{self.suffix}"

    @property
    def path(self) -> str:
        """In the bundle. For ESGF it is a folder."""
        return f"work/fetched/{self.service}/{self.name}"

    @property
    def file(self) -> tuple[str, str]:
        return "", self.path

    def record(self) -> dict[str, Any]:
        return {"service": self.service, "label": self.label, "bytes": self.size, "request": self.request}


def site_config(settings: Settings) -> dict[str, str]:
    """Say where downloads are kept, and which index is asked."""
    config = {"downloads": str(settings.downloads or home() / "downloads")}
    if settings.esgf_index:
        config["esgf_index"] = settings.esgf_index
    return config


def from_address(label: str, urls: list[str], size: int, suffix: str = "", sha256: str = "") -> Download:
    """Describe one file, from the first of these mirrors that has it."""
    return Download("https", label, {"urls": urls, "sha256": sha256}, size, suffix)


def from_cds(label: str, dataset: str, request: dict[str, Any], size: int, suffix: str) -> Download:
    """Describe one file from the Climate Data Store. The request is as its web form shows it."""
    return Download("cds", label, {"dataset": dataset, "request": request}, size, suffix)


def fetching(source: Source, downloads: Iterable[Download], settings: Settings, into: str = "") -> Source:
    """Add the rules that make these downloads. `into` is the source's own rule that takes them, if one does."""
    entries = {download.name: download.record() for download in downloads}
    if not entries:
        return source
    services = dict.fromkeys(entry["service"] for entry in entries.values())
    flow = [(f"fetch_{service}", into) for service in services] + source.flow
    return replace(
        source,
        modules=[*source.modules, "rules/fetch.smk", "envs/fetch.yaml"],
        emitted=source.emitted | {"scripts/fetch.py": SCRIPT},
        details=source.details | {"downloads": source.details.get("downloads", {}) | entries, "flow": flow},
        config=source.config | site_config(settings),
    )
