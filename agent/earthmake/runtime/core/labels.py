"""Words for a value, taken from the value itself, so that no edit of a plan can leave them behind."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xarray as xr

from .align import common_place
from .kinds import Kind, kind_of
from .periods import Period
from .value import Item
from .wording import display_name, names_in_words, period_in_words


def fields_of(items: Iterable[Item[Any]]) -> dict[str, str]:
    """Describe items, which hold arrays or their kinds. A region, season or baseline that some lack goes unsaid."""
    items = list(items)
    kinds = [_kind(item) for item in items]
    seasons = [kind.season for kind in kinds]
    baselines = [kind.baseline for kind in kinds]
    fields = {
        "name": names_in_words(display_name(kind.name) for kind in kinds),
        "region": _place(kinds),
        "season": names_in_words(seasons, "seasons") if all(seasons) else "",
        "period": _periods([kind.period for kind in kinds]),
        "baseline": _periods(baselines) if all(baselines) else "",
    }
    parts = [fields["region"], _experiment(items), fields["season"], fields["period"]]
    if fields["baseline"]:
        parts.append(f"relative to {fields['baseline']}")
    scope = ", ".join(filter(None, parts))
    return fields | {"scope": f"({scope})" if scope else ""}


def _kind(item: Item[Any]) -> Kind:
    return item.data if isinstance(item.data, Kind) else kind_of(item.data)


def _experiment(items: list[Item[Any]]) -> str:
    """Name the experiment that all the items have."""
    experiments = {item.keys.get("experiment", "") for item in items}
    if len(experiments) != 1:
        return ""
    (experiment,) = experiments
    if experiment == "historical":  # which is a plain word within a sentence
        return experiment
    return display_name(experiment)


def _periods(periods: Sequence[Period | None]) -> str:
    distinct = sorted({period for period in periods if period})
    if len(distinct) <= 2:
        return " and ".join(map(period_in_words, distinct))
    span = Period(distinct[0].start, max(period.stop for period in distinct))
    return f"various periods within {period_in_words(span)}"


def _place(kinds: list[Kind]) -> str:
    """Name what the items cover. Grids differ, and with them the boxes around their cells."""
    places = [kind.place for kind in kinds]
    if not places or not all(places):
        return ""
    return common_place(kinds) or names_in_words(places, "areas")


def label_name(dim: str, keys: Mapping[str, str]) -> str:
    """Name a dimension among an item's labels. One that is called `member` must not hide the item's own member."""
    return f"{dim}_index" if dim in keys else dim


def dimension_labels(data: xr.DataArray, dim: str) -> tuple[str, list[Any]]:
    """Give the name under which a dimension labels findings, and its labels."""
    values = data[dim].values
    if dim != "time":
        return dim, values.tolist()
    if data.attrs.get("frequency") == "yr":
        return "year", [stamp.year for stamp in values]
    length = {"mon": 7, "season": 7, "day": 10}.get(data.attrs.get("frequency", ""), 16)
    return "time", [stamp.isoformat()[:length] for stamp in values]
