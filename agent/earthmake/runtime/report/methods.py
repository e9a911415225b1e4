"""The methods paragraph: prose about the data and the steps of this plan, with what it cites.

methods.toml has the wording for each operation. A citation is written as [@key] until the paragraph is whole.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ..core.periods import FULL_MONTH_NAMES, MONTH_NAMES, Period
from ..core.wording import display_name, period_in_words
from . import Call, Manifest
from .lineage import upstream
from .references import Bibliography, describing

Step = dict[str, Any]
Source = dict[str, Any]
Kind = dict[str, Any]  # as the manifest states it

FREQUENCIES = {
    "hour": "sub-daily",
    "day": "daily",
    "mon": "monthly",
    "season": "seasonal",
    "yr": "annual",
    "climatology": "the mean seasonal cycle of",
}
ABBREVIATIONS = {
    "std": "standard deviation",
    "min": "minimum",
    "max": "maximum",
    "gev": "GEV",
    "gpd": "generalised Pareto",
    "rmse": "root-mean-square error",
    "centred_rmse": "centred root-mean-square error",
    "std_ratio": "ratio of standard deviations",
}
NEXT_OPENING = {"We": "We then", "We also": "Further, we"}  # so that no two sentences in a row begin alike
CITATION = re.compile(r"\[(@[a-z]+\d{4}(?: @[a-z]+\d{4})*)\]")
END_OF_CLAUSE = re.compile(r"(?<=[\w)`]{2})\. (?=[A-Z`])|: |, (?:or|as) ")
SPACE = {"lat", "lon", "x", "y", "cell"}


def methods_paragraph(manifest: Manifest, cited: Bibliography) -> str:
    """Describe the data, then the steps behind the findings, then those that only the figures need."""
    sentences = []
    for source in manifest["sources"].values():
        sentences += _data_sentences(source, cited)

    needed = upstream(manifest, [finding["name"] for finding in manifest["findings"]])
    for_findings = [step for step in manifest["steps"] if step["name"] in needed]
    for_figures = [step for step in manifest["steps"] if step["name"] not in needed]
    described: set[str] = set()
    sentences += _step_sentences(for_findings, "We", described, manifest)
    sentences += _step_sentences(for_figures, "For the figures, we" if needed else "We", described, manifest)

    version = manifest["earthmake"]
    sentences.append(f"The analysis ran as a Snakemake workflow [@molder2021] compiled by Earthmake {version}.")
    return CITATION.sub(lambda match: _citation(match, cited), " ".join(dict.fromkeys(sentences)))


def _citation(match: re.Match[str], cited: Bibliography) -> str:
    keys = match[1].replace("@", "").split()
    try:
        return f"({cited.cite(*keys)})"
    except KeyError:  # it is part of a name in the data
        return match[0]


def _cite(keys: list[str]) -> str:
    if not keys:
        return ""
    return f" [@{' @'.join(keys)}]"


def _joined(words: Iterable[str]) -> str:
    """Join distinct words with "and", and with a comma before it where they have commas or "and" themselves."""
    *others, last = list(dict.fromkeys(words)) or [""]
    if not others:
        return last
    if any("," in word or " and " in word for word in others):
        return f"{', '.join(others)}, and {last}"
    return f"{', '.join(others)} and {last}"


def _data_sentences(source: Source, cited: Bibliography) -> list[str]:
    credits = source["details"].get("credits", {})
    for dataset, credit in credits.items():
        if not describing("datasets", dataset):  # we know no paper on it, so its files' own words are cited
            cited.add_dataset(dataset, credit)

    sentence = f"We use {_quantity(source)} from {_datasets(source, credits)}"
    if experiments := _distinct(source, "experiment"):
        sentence += f", in the {_experiments(experiments)}{_members(source)}"
    sentences = [" ".join(sentence.split()) + "."]
    if left_out := source["left_out"]:
        verb = "are" if len(left_out) > 1 else "is"
        sentences.append(f"{_joined(left_out)} {verb} left out.")
    return sentences


def _distinct(source: Source, column: str) -> list[str]:
    """List the different entries in a column of the report's table of data."""
    entries = [item["shown"][column] for item in source["items"] if column in item["shown"]]
    return list(dict.fromkeys(entries))


def _quantity(source: Source) -> str:
    names = [item["kind"].get("name") for item in source["items"]]
    quantity = _joined(filter(None, names)) or "output"
    frequencies = _distinct(source, "frequency") or [""]
    frequency = FREQUENCIES.get(frequencies[0], "")
    if quantity.startswith(f"{frequency} "):  # as in "daily maximum air temperature"
        return quantity
    return f"{frequency} {quantity}"


def _datasets(source: Source, credits: dict[str, dict[str, str]]) -> str:
    """Name the datasets, with the papers on them or on their project."""
    names = _distinct(source, "dataset")
    if not names:
        return "the files listed"
    listed = _joined(name + _cite(describing("datasets", name)) for name in names)
    projects = sorted({credit["project"] for credit in credits.values() if "project" in credit})
    papers = []
    for project in projects:
        papers += describing("projects", project)

    are_models = bool(_distinct(source, "experiment"))
    if are_models and len(names) > 1:
        return f"{len(names)} {_joined(projects)} models{_cite(papers)}, namely {listed}"
    if are_models and projects:
        return f"{listed}, a model of {projects[0]}{_cite(papers)}"
    return listed


def _experiments(experiments: list[str]) -> str:
    # Within a sentence, "historical" is a plain word.
    names = [name if name == "historical" else display_name(name) for name in experiments]
    text = f"{_joined(names)} experiment"
    if len(experiments) > 1:
        text += "s"
    if any(re.fullmatch(r"ssp\d{3}", name) for name in experiments):
        text += _cite(["oneill2016"])
    return text


def _members(source: Source) -> str:
    members = _distinct(source, "member")
    if not members:
        return ""
    runs = {(item["keys"].get("dataset"), item["keys"].get("member")) for item in source["items"]}
    if len(runs) == 1:
        return f", member {members[0]}"
    if len(runs) == len(_distinct(source, "dataset")):
        return ", with one member of each"
    return f", with {len(runs)} members in all"


def _step_sentences(steps: list[Step], opening: str, described: set[str], manifest: Manifest) -> list[str]:
    """Write a sentence for every few actions, followed by how they are done. What is `described` is not repeated."""
    sentences: list[str] = []
    actions: list[str] = []
    details: list[str] = []
    for step in steps:
        kinds = _kinds_behind(step, manifest)
        for call in step["calls"]:
            action, detail = _describe_call(call, kinds, manifest)
            if action and action not in described:
                actions.append(action)
            if detail and detail not in described:
                details.append(detail)
            described |= {action, detail}
        # One short action alone waits to share a sentence with the next step's.
        if actions and (details or len(actions) > 1 or step is steps[-1]):
            sentences += [f"{opening} {_joined(actions)}.", *details]
            actions, details = [], []
            opening = NEXT_OPENING.get(opening, "We also")
    return sentences


def _kinds_behind(step: Step, manifest: Manifest) -> list[Kind]:
    kinds = []
    for name in upstream(manifest, [step["name"]]):
        if name in manifest["sources"]:
            kinds += [item["kind"] for item in manifest["sources"][name]["items"]]
    return kinds


def _describe_call(call: Call, kinds: list[Kind], manifest: Manifest) -> tuple[str, str]:
    """Give what a call does, and a sentence on how. Either may be empty."""
    name, parameters = call["operation"], call["parameters"]
    if call.get("swept"):
        cases = [f"each {parameter} of {_joined(labels)}" for parameter, labels in call["swept"].items()]
        return f"apply {name.replace('_', ' ')} with {_joined(cases)}", ""
    if _changes_nothing(name, kinds):
        return "", ""
    if name == "select":
        return _selection(call, has_grid=_has_any_dim(kinds, SPACE)), ""
    if entry := _entry_for(call):
        words = _parameter_words(call) | {"statistic": _all_statistics(call, manifest)}
        action = entry["does"].format_map(words).replace(", at a lag of 0", "")
        return action, entry.get("how", "").format_map(words)
    if name not in manifest["operations"]:
        function = call["text"].removeprefix("script ").partition("(")[0]
        return f"apply our own function {function}", ""
    if "title" in parameters:  # a figure
        return "", ""
    # With no entry, as for a pack's operation, the first clause of its docstring serves.
    clause = END_OF_CLAUSE.split(manifest["operations"][name]["doc"])[0].removesuffix(".").replace("`", "")
    return clause[:1].lower() + clause[1:], ""


def _changes_nothing(operation: str, kinds: list[Kind]) -> bool:
    """Tell whether a mean passes the data on as they are, as `area_mean` does a series."""
    frequencies = {kind.get("frequency", "") for kind in kinds}
    is_idle = {
        "area_mean": not _has_any_dim(kinds, SPACE),
        "time_mean": not _has_any_dim(kinds, {"time", "month"}),
        "annual_mean": frequencies == {"yr"},
        "monthly_mean": frequencies == {"mon"},
    }
    return is_idle.get(operation, False)


def _has_any_dim(kinds: list[Kind], dims: set[str]) -> bool:
    return any(dims.intersection(kind["dims"]) for kind in kinds)


@cache
def _entries() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _entry_for(call: Call) -> dict[str, Any] | None:
    """Find the operation's first entry in methods.toml whose conditions the call meets."""
    for entry in _entries().get(call["operation"], ()):
        conditions = entry.get("when", {})
        # TOML has no null, so `false` stands for a parameter that is not set.
        if all((call["parameters"].get(name) or False) == value for name, value in conditions.items()):
            return entry
    return None


def _parameter_words(call: Call) -> dict[str, str]:
    """Write each parameter as the fields of methods.toml take it."""
    parameters = call["parameters"]
    words = {"over": {"dataset": "models", None: "runs"}.get(call["over"], f"{call['over']}s")}
    for name, value in parameters.items():
        if name in ("confidence", "share", "rate") and value:
            words[name] = f"{value * 100:g}%"
        elif name in ("period", "baseline", "training") and value:
            words[name] = _period(str(value))
        else:
            words[name] = _spelt_out(_as_texts(value))
    if words.get("season") in MONTH_NAMES:
        words["season"] = FULL_MONTH_NAMES[MONTH_NAMES.index(words["season"])].title()
    thresholds = [f"{side} {words[side]}" for side in ("above", "below") if parameters.get(side)]
    words["condition"] = _joined(thresholds)
    return words


def _all_statistics(call: Call, manifest: Manifest) -> str:
    """Name all the statistics that the plan takes with this operation, so that one sentence covers them."""
    names = []
    for step in manifest["steps"]:
        for other in step["calls"]:
            statistic = str(other["parameters"].get("statistic"))
            if other["operation"] == call["operation"] and other["over"] == call["over"] and statistic != "percentile":
                names.append(statistic)
    return _spelt_out(names)


def _spelt_out(names: list[str]) -> str:
    return _joined(ABBREVIATIONS.get(name, name) for name in names)


def _as_texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return list(map(str, value))
    return [str(value)]


def _period(text: str) -> str:
    first, _, last = text.partition("/")
    if not first:
        return f"the years up to {last}"
    if text.endswith("/"):
        return f"the years from {first}"
    return period_in_words(Period.parse(text))


def _selection(call: Call, has_grid: bool) -> str:
    parameters = call["parameters"]
    parts = []
    if parameters.get("period"):
        parts.append(_period(str(parameters["period"])))
    if parameters.get("season"):
        parts.append(f"the months of {parameters['season']}")
    if "region" in call and has_grid:
        parts.append(_region(call["region"], by_share=parameters.get("cells") == "share"))
    if parameters.get("level") is not None:
        parts.append(f"the level {_joined(_as_texts(parameters['level']))}")
    if not parts:
        return ""
    return f"select {' in '.join(parts)}"


def _region(region: dict[str, Any], by_share: bool) -> str:
    text = str(region["extent"])
    if region["words"]:
        text = f'the region "{region["words"]}" ({text})'
    if region["is_ar6"]:
        text += _cite(["iturbide2020"])
    if by_share:
        text += ", with each cell weighted by its share inside"
    return text
