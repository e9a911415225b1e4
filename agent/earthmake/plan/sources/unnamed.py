"""Series with unknown names that may be a variable which the data seem to lack."""

import shlex
from typing import Any

from ...catalog import Catalog, Run
from ...runtime.core.errors import Declined, listing
from ...runtime.core.variables import extended
from ...runtime.io.readers.quantities import form_of_units
from .headers import header_of


def how_to_name(variable: str, catalog: Catalog) -> str:
    """Show the flag that makes a series with an unknown name this variable. If no such series could be it, give ""."""
    known = extended(catalog.own_variables)
    units = known.get(variable, {}).get("units")
    unnamed = {run.first.stored_as: run for run in catalog.runs if run.first.variable not in known}
    names = [name for name, run in unnamed.items() if name and _could_be_in(units, run, catalog)]
    if not names:
        return ""
    if len(names) == 1:
        return f"If {names[0]} is {variable}, add --variable {shlex.quote(f'{names[0]}={variable}')} to `ask`."
    return f"If one of {listing(names)} is {variable}, add --variable NAME={variable} to `ask`, with that name."


def _could_be_in(units: str | None, run: Run, catalog: Catalog) -> bool:
    """Tell whether a run converts to these units, or may do so as its own are not known."""
    first = run.first
    if not units or first.unlabelled:
        return True
    options: dict[str, Any] = {
        "variable": first.variable,
        "stored_as": first.stored_as,
        "row": first.row,
        "given_units": first.units,
    }
    if first.station:
        options["station"] = first.stations[0]
    try:
        kind, _ = header_of(run, catalog, {name: option for name, option in options.items() if option})
    except Declined:
        return True
    return not kind.units or bool(form_of_units(kind.units, units))
