"""Settings: `./config.yaml` first, then the one in the user's configuration folder."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from platformdirs.unix import Unix
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, field_validator

from .. import packs
from ..runtime.core.errors import Declined, nearest
from . import yamlfile
from .agent_settings import AgentSettings
from .variable_settings import VariableSettings

log = logging.getLogger(__name__)
# The parts of `agents` in which a project's file changes single keys, and leaves the user's others.
_AGENT_SECTIONS = ("models", "caps", "debate")


class PackSettings(BaseModel):
    """The keys that a pack adds to config.yaml: a subclass with a `name`, in the module that it names as `settings`."""

    model_config = ConfigDict(frozen=True)
    name: ClassVar[str]


Own = TypeVar("Own", bound=PackSettings)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str | None = Field(
        default=None, description="A litellm model name. Without one, recipes plan what they can."
    )
    data: list[Path] = Field(default=[], description="Folders and files to use when `--data` is not given.")
    profile: str | None = Field(default=None, description="The Snakemake profile to run with.")
    agents: AgentSettings = Field(
        default=AgentSettings(), description="Models by role, caps and sources: docs/how-to/agents.md."
    )
    library: Path | None = Field(
        default=None, description="The library's folder, such as a git checkout that a group shares."
    )
    downloads: Path | None = Field(
        default=None, description="Where fetched files are kept; by default in EARTHMAKE_HOME."
    )
    esgf_index: str | None = Field(
        default=None, description="The host of an ESGF Solr index, to ask in place of the default."
    )
    variables: dict[str, VariableSettings] = Field(
        default={}, description="Additions to the table of variables: docs/reference/data.md."
    )
    questions: dict[str, Any] = Field(default={}, description="What the root Snakefile answers.")

    @field_validator("data", mode="before")
    @classmethod
    def _listed(cls, data: Any) -> Any:
        """Take one path, a list, or a bundle's named roots."""
        return [data] if isinstance(data, str) else list(data.values()) if isinstance(data, dict) else data

    def of(self, pack: type[Own]) -> Own:
        """Pick out one pack's settings."""
        return pack.model_validate(self.model_dump(exclude_unset=True))


def user_folder() -> Path:
    return Path(Unix("earthmake").user_config_dir)


def load_settings() -> Settings:
    """Read the settings. A command does so once, and passes them down."""
    merged: dict[str, Any] = {}
    for path in (user_folder() / "config.yaml", Path("config.yaml").absolute()):
        if path.is_file():
            given = _read(path)
            if "agents" in given:
                given["agents"] = _merged_agents(merged.get("agents", {}), given["agents"])
            merged |= given
    if model := os.environ.get("EARTHMAKE_MODEL"):
        merged["model"] = model
    return _with_packs()(**merged)


@cache
def _with_packs() -> type[Settings]:
    bases: Any = (Settings, *packs.subclasses("settings", PackSettings).values())
    return create_model("Settings", __base__=bases)


def _merged_agents(users: dict[str, Any], projects: dict[str, Any]) -> dict[str, Any]:
    """Merge key by key, so that a project's choice of a model does not lift the user's caps or `online: false`."""
    merged = users | {key: value for key, value in projects.items() if value is not None}
    for section in _AGENT_SECTIONS:
        merged[section] = users.get(section, {}) | projects.get(section, {})
    return merged


def _read(path: Path) -> dict[str, Any]:
    """Validate one file, and give what it sets, with its paths taken from the file's own folder."""
    try:
        settings = _with_packs().model_validate(_known_entries(path))
    except ValidationError as invalid:
        causes = (f"{path}: {'.'.join(map(str, error['loc']))}: {error['msg']}." for error in invalid.errors())
        raise Declined("\n".join(causes)) from None
    return {name: _beside(path, value) for name, value in settings.model_dump(exclude_unset=True).items()}


def _known_entries(path: Path) -> dict[str, Any]:
    """Leave out what is no setting, since the file may also serve another workflow."""
    fields, known = _with_packs().model_fields, {}
    for name, value in yamlfile.load(path).items():
        # A folder may be spelt as the environment variable that also gives it.
        if name.lower() in fields and fields[name.lower()].annotation == Path | None:
            name = name.lower()
        if name in fields and value is not None:
            known[name] = value
        elif value is not None and (close := nearest(name, fields)):
            log.warning("%s: the setting %r is ignored. Did you mean %r?", path, name, close[0])
    return known


def _beside(file: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_beside(file, each) for each in value]
    return file.parent / value.expanduser() if isinstance(value, Path) else value
