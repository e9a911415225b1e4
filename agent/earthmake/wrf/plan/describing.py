"""An experiment's treatments in words, for the report: what is changed, where, when, and what is held."""

from ...runtime.core.errors import listing
from ..runtime.simulation import ground, storyline
from ..runtime.simulation.fields import FIELDS, GROUND, Change, place_of
from .treatments import Run

SURFACES = {"sst": "open sea, and not over lakes", "lake_temperature": "lakes"}
HUMIDITIES = {"mixing_ratio": "mixing ratio of water vapour", "relative_humidity": "relative humidity"}


def describe(run: Run) -> str:
    """Say what is changed in an experiment besides its namelist."""
    sentences = list(map(_describe_change, run.changes))
    if run.tables:
        sentences.append(f"It has its own {listing(run.tables)}.")
    return " ".join(sentences)


def _describe_change(change: Change) -> str:
    field = change["field"]
    if field == "climate":
        return (
            f"At every time of the forcing, the climate differs by {storyline.in_words(change)}, in hydrostatic "
            "balance. Relative humidity, winds, sea level pressure, soil moisture, snow, sea ice and greenhouse gases "
            "are held, and open water is not cooled below its freezing point."
        )
    if field == "land_use":
        source = str(change["from"] or "all land").replace("_", " ")
        target = "mixed forest" if change["to"] == "forest" else str(change["to"]).replace("_", " ")
        return f"The land use changes from {source} to {target}{place_of(change)}. Soil and green fraction stay."
    what = _amount(change) + place_of(change)
    if field == "terrain":
        return f"Before real.exe, {what}. It fades in over {ground.TAPER} cells from any edge, and the land use stays."
    if field in GROUND:
        return f"Before real.exe, {what}."
    if change["over"]:
        what += f" over {SURFACES.get(field, change['over'])}"
    if FIELDS[field].surface:
        return f"At the start, {what}."
    fixed = HUMIDITIES[change.get("holding", "mixing_ratio")] if field == "theta" else "temperature"
    if change.get("forcing"):
        return (
            f"At the start and at the boundaries, {what} on all levels and domains, in hydrostatic balance. "
            f"The {fixed} and sea level pressure are held, and this does not change sea or soil."
        )
    return f"At the start only, and not at the boundaries, {what}. The {fixed} and pressure are held."


def _amount(change: Change) -> str:
    field = change["field"]
    if change["how"] == "scale":
        return f"{field} x {change['amount']:g}"
    return f"{field} {change['amount']:+g} {FIELDS[field].units}".removesuffix(" 1")
