"""Settings: `./config.yaml` first, then the one in the user's configuration folder."""

import logging
import os
from pathlib import Path
from typing import Any

from platformdirs.unix import Unix
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ..runtime.core.errors import Declined, nearest
from ..wrf.runtime.simulation.installation import PLACES
from . import yamlfile
from .agent_settings import AgentSettings
from .variable_settings import VariableSettings

log = logging.getLogger(__name__)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str | None = Field(None, description="A litellm model name. Without one, the library planner is used.")
    data: list[Path] = Field([], description="Folders and files to use when `--data` is not given.")
    profile: str | None = Field(None, description="The Snakemake profile to run with.")
    agents: AgentSettings = Field(AgentSettings(), description="Models by role, caps and sources: docs/agents.md.")
    library: Path | None = Field(None, description="The library's folder, such as a git checkout that a group shares.")
    wrf_dir: Path | None = Field(None, description="WRF's folder, unless WRF_DIR is set.")
    wps_dir: Path | None = Field(None, description="WPS's folder, unless WPS_DIR is set.")
    wps_geog: Path | None = Field(None, description="WPS's static data, unless WPS_GEOG is set.")
    wrf_modules: list[str] = Field([], description="The site's modules, loaded before each program of WPS and WRF.")
    wrf_launcher: str | None = Field(None, description="What starts MPI ranks, unless the profile says: mpirun.")
    wrf_ranks: int | None = Field(None, ge=1, description="MPI ranks of wrf.exe, unless the plan or profile says.")
    downloads: Path | None = Field(None, description="Where fetched files are kept; by default in EARTHMAKE_HOME.")
    esgf_index: str | None = Field(None, description="The host of an ESGF Solr index, to ask in place of the default.")
    variables: dict[str, VariableSettings] = Field({}, description="Additions to the table of variables: docs/data.md.")
    questions: dict[str, Any] = Field({}, description="What the root Snakefile answers.")

    @field_validator("data", mode="before")
    @classmethod
    def _listed(cls, data: Any) -> Any:
        """One path, a list, or a bundle's named roots."""
        return [data] if isinstance(data, str) else list(data.values()) if isinstance(data, dict) else data


def user_folder() -> Path:
    return Path(Unix("earthmake").user_config_dir)


def load_settings() -> Settings:
    merged: dict[str, Any] = {}
    for path in (user_folder() / "config.yaml", Path("config.yaml").absolute()):
        if path.is_file():
            merged |= _read(path)
    if model := os.environ.get("EARTHMAKE_MODEL"):
        merged["model"] = model
    return Settings(**merged)


def _read(path: Path) -> dict[str, Any]:
    entries = {name: value for name, value in yamlfile.load(path).items() if value is not None}
    entries = {name.lower() if name.lower() in PLACES else name: value for name, value in entries.items()}
    for name in entries.keys() - Settings.model_fields.keys():  # the file may also serve another workflow
        if close := nearest(name, Settings.model_fields):
            log.warning("%s: the setting %r is ignored. Did you mean %r?", path, name, close[0])
    try:
        settings = Settings.model_validate(entries)
    except ValidationError as invalid:
        causes = (f"{path}: {'.'.join(map(str, error['loc']))}: {error['msg']}." for error in invalid.errors())
        raise Declined("\n".join(causes)) from None
    given = {name: getattr(settings, name) for name in settings.model_fields_set}
    given |= {name: path.parent / given[name].expanduser() for name in PLACES if name in given}
    if settings.downloads:
        given["downloads"] = path.parent / settings.downloads.expanduser()
    if settings.library:
        given["library"] = path.parent / settings.library.expanduser()
    return given | ({"data": [path.parent / root.expanduser() for root in settings.data]} if settings.data else {})
