"""Which simulation a file belongs to, by the attributes of CMIP5, CMIP6, CMIP7 and CORDEX."""

import re
from typing import NamedTuple

from ..runtime.core.variables import Table
from .naming import find_product, with_statistic

_CORDEX_NAME = re.compile(
    r"[A-Za-z0-9]+_(?P<domain>[A-Z]{3,4}-\d+i?)_(?P<driver>[^_]+)_(?P<experiment>[^_]+)_(?P<member>r\d+i\d+p\d+(?:f\d+)?)"
    r"_(?:(?:[^_]+_)(?=[^_]+_v\d+-r\d))?(?P<model>[^_]+)_(?P<version>[^_]+)_(?:\d*hr|day|mon|sem|yr|fx)"
)
_BRANDING = re.compile(r"t[a-z]+-[A-Za-z0-9]+-[a-z]+-[a-z]+")
_PLACEHOLDERS = ("", "n/a", "none")
# For each facet, the attributes that may give it, the best first. Those with a blank are parts of `driving_experiment`.
_REGIONAL_FACETS = {
    "domain": ("domain_id", "cordex_domain"),
    "driver": ("driving_source_id", "driving_model_id", "driven by"),
    "model": ("source_id", "model_id"),
    "version": ("version_realization", "rcm_version_id"),
    "experiment": ("driving_experiment_id", "driving_experiment_name", "driven in", "experiment_id"),
    "member": ("driving_variant_label", "driving_model_ensemble_member", "driven with", "variant_label"),
}

# CMIP7's labels for the statistic in time. The first two are those of each day, then averaged.
_STATISTICS = {"tmaxavg": "max", "tminavg": "min", "tmax": "max", "tmin": "min"}


class Simulation(NamedTuple):
    dataset: str
    experiment: str
    member: str
    is_regional: bool = False


def find_simulation(attrs: dict[str, str], file_name: str, unnamed: str) -> Simulation | None:
    """Name the run of a model's file. `unnamed` stands in for a regional model that the file does not name."""
    in_name = _CORDEX_NAME.match(file_name)
    if in_name or any(name.startswith("driving_") for name in attrs):
        return _regional(attrs, in_name.groupdict() if in_name else {}, unnamed)
    if all(name in attrs for name in ("model_id", "experiment_id", "realization")) and "source_id" not in attrs:
        if find_product("", "", file_name):  # CMOR gave observations these attributes too, with made-up values
            return None
        member = f"r{attrs['realization']}i{attrs.get('initialization_method', 1)}p{attrs.get('physics_version', 1)}"
        return Simulation(attrs["model_id"], attrs["experiment_id"], member)  # CMIP5
    if not all(name in attrs for name in ("source_id", "experiment_id", "variant_label")):
        return None
    member = attrs["variant_label"]
    start = attrs.get("sub_experiment_id", "")
    if re.fullmatch(r"s\d{4}", start):  # the year in which a decadal prediction begins
        member = f"{start}-{member}"
    return Simulation(attrs["source_id"], attrs["experiment_id"], member)


def find_branding(variable: str, attrs: dict[str, str], file_name: str) -> str:
    """Find the suffix with which CMIP7 tells daily maxima from means, and land from all: tmaxavg-h2m-hxy-u."""
    stated = attrs.get("branding_suffix", "")
    if attrs.get("variable_id", variable) == variable and _BRANDING.fullmatch(stated):
        return stated
    in_name = file_name.removeprefix(f"{variable}_").partition("_")[0]
    if file_name.startswith(f"{variable}_") and _BRANDING.fullmatch(in_name):
        return in_name
    return ""


def branded_name(variable: str, branding: str, region: str, frequency: str, table: Table) -> str:
    """Name a CMIP7 variable as CMIP6 would."""
    temporal, vertical, _, area = branding.split("-")
    region = region.lower()
    if variable == "msftm":
        return "msftmz" if vertical == "ol" else "msftmrho"
    if variable == "siarea" and region in ("nh", "sh"):
        return f"siarea{region[0]}"
    statistic = _STATISTICS.get(temporal, "")
    if statistic and not temporal.endswith("avg") and frequency != "day":
        statistic = f"{frequency}_{statistic}"
    name = with_statistic(variable, statistic)
    if one_level := re.fullmatch(r"(\d+)hPa|[hd](\d{3,}m|\d+cm)", vertical):
        name += one_level[1] or one_level[2]
    if area not in _usual_areas(variable, table):
        name += f"_{area}"
    return name if region in ("glb", "global") else f"{name}_{region}"


def _usual_areas(variable: str, table: Table) -> list[str]:
    """List CMIP7's labels for the surfaces that a variable's plain name stands for."""
    areas = ["u", "air"]
    if variable not in table or table[variable].get("ocean"):
        areas.append("sea")
    if variable not in table or variable == "mrro":
        areas.append("si" if variable.startswith("si") else "lnd")
    return areas


def _regional(attrs: dict[str, str], in_name: dict[str, str], unnamed: str) -> Simulation:
    """Name a regional run by its domain, driver and model. Its experiment and member are those of its driver."""
    attrs = attrs | _parts_of_driving_experiment(attrs.get("driving_experiment", ""))
    facets = {}
    for facet, names in _REGIONAL_FACETS.items():
        facets[facet] = _first_stated([in_name.get(facet), *map(attrs.get, names)])
    parts = [facets["domain"], facets["driver"], _first_stated([facets["model"], unnamed])]
    if facets["version"] not in ("v1", "v1-r1"):
        parts.append(facets["version"])
    dataset = "_".join(re.sub("[ _]", "-", part) for part in parts if part)
    return Simulation(dataset, _as_identifier(facets["experiment"]), facets["member"], is_regional=True)


def _parts_of_driving_experiment(text: str) -> dict[str, str]:
    """Split CORDEX-CMIP5's "model, experiment, member". CORDEX-CMIP6 has the experiment's title there."""
    fields = re.split(r"[,;]", text)
    if len(fields) == 3:
        return dict(zip(("driven by", "driven in", "driven with"), fields, strict=True))
    if len(fields) == 1 and len(text.split()) == 1:
        return {"driven in": text}
    return {}


def _first_stated(texts: list[str | None]) -> str:
    for text in texts:
        if text and text.strip().lower() not in _PLACEHOLDERS:
            return text.strip()
    return ""


def _as_identifier(experiment: str) -> str:
    """Write RCP8.5 and SSP3-7.0 as their archives do."""
    squeezed = re.sub(r"[-. ]", "", experiment).lower()
    return squeezed if re.fullmatch(r"(rcp|ssp)\d+|historical|evaluation", squeezed) else experiment
