"""Best tracks as a source: `katrina: {best_track: {storm: Katrina, season: 2005, quantity: pressure}}`."""

from collections import Counter
from typing import Literal

from pydantic import Field

from ...plan.schema import Names, Strict, listed
from ...plan.sources.source import Form, Request, Source, SourceItem
from ...runtime.core.kinds import Kind
from ...runtime.core.notes import Note
from ...runtime.core.timeaxis import INSTANT
from ..data.storms import choose_storms, unreadable_tracks
from ..runtime.readers import best_track
from ..runtime.readers.track_formats import IBTRACS

BYTES_A_STORM = 4000
_WINDS = "Winds are the US agencies' 1-minute means where a storm has them, and else those of its WMO agency."


class Storms(Strict):
    storm: str | Names | None = Field(None, description="names or ids; by default all storms of the seasons")
    season: int | list[int] = Field([], description="years")
    basin: str | None = Field(None, description="North Atlantic, Eastern Pacific, Western Pacific, ...")
    dataset: Literal["HURDAT2", "IBTrACS", "ATCF"] | None = Field(None, description="by default the first of these")
    quantity: Literal["wind", "pressure"] = Field("wind", description="in knots, or in hPa")


class BestTrack(Strict):
    """Observed cyclones (listed with the variable best_track). Each has the keys basin, year and track."""

    best_track: Storms


def resolve(source: BestTrack, request: Request) -> Source:
    wanted = source.best_track
    seasons = [wanted.season] if isinstance(wanted.season, int) else wanted.season
    storms = choose_storms(request.catalog, listed(wanted.storm), seasons, wanted.basin, wanted.dataset)
    name, units = best_track.QUANTITIES[wanted.quantity]
    uses = Counter(storm.label for storm in storms)
    items = []
    for storm in storms:
        label = storm.label
        if uses[label] > 1:  # two basins may use one name in a year
            label += f" ({storm.id})"
        keys = {"dataset": storm.dataset, "basin": storm.basin, "year": str(storm.season), "track": label}
        stored = frozenset({wanted.quantity, "tropical"} if storm.has_stages else {wanted.quantity})
        kind = Kind(frozenset({"time"}), units, name, frequency=INSTANT, period=storm.period)
        kind = kind.but(variable=wanted.quantity, stored=stored)
        options = {"storm": storm.id, "quantity": wanted.quantity}
        shown = {"dataset": storm.dataset, "variable": f"{name} of {label}", "period": str(storm.period), "files": "1"}
        items.append(
            SourceItem(keys, kind, best_track.__name__, {"paths": [storm.file]}, options, BYTES_A_STORM, shown)
        )
    notes = [Note("warning", f"A file was skipped. {cause}") for cause in unreadable_tracks(request.catalog)]
    if wanted.quantity == "wind" and any(storm.dataset == IBTRACS for storm in storms):
        notes.append(Note("note", _WINDS, IBTRACS))
    return Source(items, notes=notes)


FORM = Form("best_track", BestTrack, resolve)
