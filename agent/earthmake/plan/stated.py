"""What the flags of `ask` say of the data: applied to the catalog for the planner, and then written into its plan."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import ValidationError

from ..catalog import Catalog, Record
from ..config import yamlfile
from ..runtime.core import units
from ..runtime.core.errors import Declined, listing, unknown
from ..runtime.core.variables import Table, extended, plain
from .editing import data_entries, edit_plan
from .given import Given
from .schema import Plan, listed
from .sources import form_of
from .sources.query import Query
from .sources.supplied import WITHOUT_DATES, answers_to, as_supplied, matches_file, with_facts

Flags = Mapping[str, Sequence[str]]  # a key of a plan's entry, and each `[NAME=]VALUE` that was typed for it
_IN_UNITS = re.compile(r"\b(?:is|are|holds?|has|contains?)\b.* in (\S+)")
_ASKING = re.compile(r"\b(what|how|which|when|where|give|want|need|report|answer|results?|show)\b|^\s*(is|are)\b", re.I)
# A variable is named first, so that the other flags may use its new name, and a frequency before the dates need it.
KEYS = ("variable", "frequency", "dates", "units", "missing", "anomaly", "accumulated")


@dataclass
class StatedCatalog(Catalog):
    """A catalog with the flags applied. Plans are checked against the `bare` one, as they must stand alone."""

    bare: Catalog = field(kw_only=True)


def apply_flags(catalog: Catalog, flags: Flags) -> Catalog:
    """Give the catalog as it would be if its files said what the flags do."""
    if not any(flags.values()):
        return catalog
    if flags.get("frequency") and not flags.get("dates"):
        raise Declined("--frequency gives the time step of a record that has no dates. Give its --dates too.")
    records = list(catalog.records)
    for key in KEYS:
        for typed in flags.get(key, ()):
            name, value = _read_flag(key, typed, extended(catalog.own_variables))
            for place in _meant(records, key, name, catalog):
                records[place] = _with_flag(records[place], key, value)
    same = {each.name: getattr(catalog, each.name) for each in fields(Catalog) if each.init}
    stated = StatedCatalog(**same, bare=catalog)
    stated.records = records
    _check_runs_agree(stated)
    return stated


def _with_flag(record: Record, key: str, value: Any) -> Record:
    if key == "missing" and record.stated:  # each such flag adds numbers, where any other replaces the last
        value = record.stated.get("missing", []) + value
    return with_facts(record, {key: value})


def with_stated(text: str, catalog: StatedCatalog) -> str:
    """Write what was stated into each entry under `data` that reads such a series. All else stays as typed."""
    changes: dict[yamlfile.Location, Any] = {}
    for name, entry in data_entries(text).items():
        for key, value in _keys_for(entry, catalog).items():
            if entry.get(key) != value:
                changes["data", name, key] = value
    return edit_plan(text, changes)


def facts_in(plan: Plan) -> set[tuple[str, str]]:
    """List the units and dates that a plan claims for its files, which no check of the files can refute."""
    facts = set()
    for entry in plan.data.values():
        if issubclass(form_of(entry).model, Query):
            for statement in (entry, *entry.get("given", ())):
                facts |= _claims(statement)
    return facts


def facts_stated(catalog: Catalog) -> set[tuple[str, str]]:
    """List the units and dates that the flags gave."""
    facts = set()
    for record in catalog.records:
        facts |= _claims(record.stated or {})
    return facts


def states_units(question: str, claimed: str) -> bool:
    """Tell whether a request says that its data are in these units, as in "The file holds heights in metres."

    Units in which it only asks for the answer do not count.
    """
    for clause in re.split(r"[.?;()]\s|[()]", question):
        statement = _IN_UNITS.search(clause)
        if not statement or _ASKING.search(clause):
            continue
        with suppress(Declined):  # the word after "in" may be no unit at all
            if units.parse(statement[1].strip(".,")) == units.parse(claimed):
                return True
    return False


def _claims(keys: Mapping[str, Any]) -> set[tuple[str, str]]:
    return {(key, str(keys[key])) for key in ("units", "dates") if keys.get(key)}


def _read_flag(key: str, typed: str, known: Table) -> tuple[str, Any]:
    """Split a flag into the name of what it speaks of, which may be empty, and the value for the plan."""
    if key == "anomaly":
        return typed.strip(), True
    name, _, value = (part.strip() for part in typed.rpartition("="))
    if not value:
        raise Declined(f"--{key} {typed} gives no value. Write it as NAME=VALUE.")
    if key == "variable":
        value = _as_spelt_in(known, value)
    entry = {"stored_as": name, key: value.split(",") if key == "missing" else value}
    try:
        given = Given.model_validate(entry)
    except ValidationError as invalid:
        raise Declined(f"--{key} {typed}: {invalid.errors()[0]['msg']}.") from None
    return name, getattr(given, key)


def _as_spelt_in(known: Table, name: str) -> str:
    """Give a variable's name in the table's spelling, such as sfcWind for SFCWIND."""
    for variable in known:
        if plain(variable) == plain(name):
            return variable
    return name


def _meant(records: list[Record], key: str, name: str, catalog: Catalog) -> list[int]:
    """Find the places of the records that a flag speaks of. Those that lack the fact go before those that have it."""
    named = _named(records, key, name, catalog)
    known = extended(catalog.own_variables)
    lacking = [place for place in named if _lacks(records[place], key, known)]
    if not lacking and key in ("dates", "frequency"):
        raise Declined(f"--{key} is for a record that has no dates, and {name or 'each file'} has its own.")
    meant = lacking or named
    variables = sorted({records[place].variable for place in meant})
    if len(variables) > 1 and key in ("variable", "units", "anomaly"):
        raise Declined(f"--{key} could mean any of {listing(variables, 30)}. Put one of these names before an = sign.")
    return meant


def _named(records: list[Record], key: str, name: str, catalog: Catalog) -> list[int]:
    named = [place for place, record in enumerate(records) if not name or _is_called(record, name, catalog)]
    if not named:
        names = [*map(_name_in_file, records), *(record.dataset for record in records)]
        cause = unknown("column, variable or dataset", name, names)
        raise Declined("\n".join([f"--{key}: {cause}", *catalog.unreadable[:5]]))
    return named


def _name_in_file(record: Record) -> str:
    return record.stored_as or record.variable


def _is_called(record: Record, name: str, catalog: Catalog) -> bool:
    """Match a column or variable, a dataset or file, or both, as in `station.csv:TMAX`."""

    def lies_in(place: str) -> bool:
        names = (record.dataset.lower(), (record.alias or record.dataset).lower())
        return place.lower() in names or matches_file(str(catalog.locate(record)), place)

    place, _, series = name.rpartition(":")
    return answers_to(record, name) or lies_in(name) or (bool(place) and answers_to(record, series) and lies_in(place))


def _lacks(record: Record, key: str, known: Table) -> bool:
    if key == "variable":
        return record.variable not in known
    if key == "units":
        return record.unlabelled
    if key in ("dates", "frequency"):
        return record.frequency in WITHOUT_DATES
    return True


def _check_runs_agree(catalog: Catalog) -> None:
    """Decline facts about only some files of a record, which one reader reads in one way."""
    for run in catalog.runs:
        for other in run.files:
            if other.stated != run.first.stated:
                raise Declined(
                    f"{catalog.locate(run.first)} and {catalog.locate(other)} are parts of one record, and the flags "
                    "do not say the same of both. Correct the file that differs."
                )


def _keys_for(entry: Any, catalog: StatedCatalog) -> dict[str, Any]:
    """Give the keys that an entry needs: plain ones where they hold for all that it reads, else `given`."""
    records = _read_by(entry, catalog)
    stated = [record for record in records if record.stated]
    if not stated:
        return {}
    given = _as_given(stated, catalog)
    holds_for_all = len(given) == 1 and len(stated) == len(records) and "dataset" not in given[0]
    if not holds_for_all or not isinstance(entry["variable"], str):
        return {"given": given}
    keys = given[0]
    if not keys.pop("variable", None):
        del keys["stored_as"]
    return keys


def _as_given(stated: list[Record], catalog: Catalog) -> list[dict[str, Any]]:
    """List each different statement once. It names its dataset unless it holds for every series of that name."""
    namesakes = defaultdict(list)
    for record in catalog.records:
        namesakes[_name_in_file(record)].append(record.stated)
    given = []
    for record in stated:
        statement: dict[str, Any] = {"stored_as": _name_in_file(record)}
        if any(other != record.stated for other in namesakes[_name_in_file(record)]):
            statement["dataset"] = record.dataset
        statement |= record.stated or {}
        if statement not in given:
            given.append(statement)
    return given


def _read_by(entry: Any, catalog: Catalog) -> list[Record]:
    """List the records among which an entry chooses. What is wrong with the entry is left to the checker."""
    model = form_of(entry).model
    if not issubclass(model, Query):
        return []
    try:
        query = model.model_validate(entry)
        records = as_supplied(query, catalog).records
    except (ValidationError, Declined):
        return []
    if not getattr(query, "derive", False):  # a derived variable reads others than the one that it names
        records = [record for record in records if record.variable in listed(query.variable)]
    if query.dataset == "all" or query.file:
        return records
    return [record for record in records if record.dataset in listed(query.dataset)]
