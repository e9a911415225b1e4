"""A variable that ESMValCore derives from others in the catalog."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce

from pydantic import Field

from ...runtime.core.align import joint_kind
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.periods import Period
from ...runtime.core.value import describe
from ...runtime.io.esmval import table
from . import archive
from .query import Query
from .source import Form, Request, Source, SourceItem


class Derived(Query):
    """Data that ESMValCore derives from variables in the catalog."""

    derive: bool = Field(description=f"compute the one `variable` from others: {', '.join(table('derived'))}")


def resolve(query: Derived, request: Request) -> Source:
    """Find the runs that have all of a variable's ingredients, and make one item of each."""
    if not query.derive:
        return archive.resolve(query, request)
    if not isinstance(query.variable, str) or query.variable not in table("derived"):
        raise Declined(unknown("derived variable", query.variable, table("derived")))
    needs = table("derived")[query.variable]["needs"]
    try:
        source = archive.resolve(query.model_copy(update={"variable": needs}), request)
    except Declined as cause:
        raise Declined(f"{query.variable} is derived from {listing(needs)}. {cause}") from None
    runs = defaultdict(list)
    for item in source.items:
        keys = {key: label for key, label in item.keys.items() if key != "variable"}
        runs[tuple(keys.items())].append(item)
    items = [_derived(query.variable, dict(keys), inputs) for keys, inputs in runs.items()]
    return replace(source, items=items, env="esmvalcore")


FORM = Form("derive", Derived, resolve)


def _derived(variable: str, keys: dict[str, str], items: list[SourceItem]) -> SourceItem:
    """Join the items of one run's ingredients."""
    inputs = {item.options["variable"]: item for item in items}
    try:
        kind = reduce(joint_kind, (item.kind for item in items))
    except Declined as cause:
        raise Declined(f"{listing(inputs)} of {describe(keys)} do not fit together. {cause}") from None
    files, readers = {}, {}
    gaps: set[Period] = set()
    file_count = 0
    for name, item in inputs.items():
        readers[name] = {"reader": item.reader, "options": item.options}
        for role, paths in item.files.items():
            files[f"{name}:{role}"] = paths
        gaps.update(item.kind.gaps)
        file_count += len(item.files.get("originals", item.files["paths"]))
    known = table("derived")[variable]
    kind = kind.but(units=known["units"], name=known["name"], gaps=tuple(sorted(gaps)))
    options = {"variable": variable, "dataset": keys["dataset"], "inputs": readers}
    shown = items[0].shown | {"variable": f"{variable} from {listing(inputs)}", "files": str(file_count)}
    return SourceItem(keys, kind, "derived", files, options, sum(item.size for item in items), shown)
