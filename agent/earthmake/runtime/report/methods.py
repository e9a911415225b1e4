"""The methods paragraph: prose about the data and the steps of this plan, with what it cites."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ..core.periods import FULL_MONTH_NAMES, MONTH_NAMES, Period
from ..core.wording import display_name, period_in_words
from .references import Bibliography, describing

Manifest = dict[str, Any]
Step = dict[str, Any]
Call = dict[str, Any]
_FREQUENCIES = {"mon": "monthly", "yr": "annual", "day": "daily", "hour": "sub-daily", "season": "seasonal"}
_FREQUENCIES["climatology"] = "the mean seasonal cycle of"
_WORDS = {
    "std": "standard deviation",
    "min": "minimum",
    "max": "maximum",
    "gev": "GEV",
    "gpd": "generalised Pareto",
    "rmse": "root-mean-square error",
}
_WORDS |= {"centred_rmse": "centred root-mean-square error", "std_ratio": "ratio of standard deviations"}
_END_OF_CLAUSE = r"(?<=[\w)`]{2})\. (?=[A-Z`])|: |, (?:or|as) "
_SPACE = {"lat", "lon", "x", "y", "cell"}


def methods_paragraph(manifest: Manifest, cited: Bibliography) -> str:
    """Tell of the data, then of the steps behind the findings, then of those that only the figures need."""
    sentences = []
    for source in manifest["sources"].values():
        sentences += _data_sentences(source, cited)
    behind_findings = upstream(manifest, [finding["name"] for finding in manifest["findings"]])
    told: set[str] = set()
    for opening, are_behind in (("We", True), ("For the figures, we" if behind_findings else "We", False)):
        steps = [step for step in manifest["steps"] if (step["name"] in behind_findings) == are_behind]
        sentences += _step_sentences(steps, opening, told, manifest)
    sentences.append(
        f"The analysis ran as a Snakemake workflow [@molder2021] compiled by Earthmake {manifest['earthmake']}."
    )
    text = " ".join(dict.fromkeys(sentences))
    return re.sub(r"\[(@[a-z]+\d{4}(?: @[a-z]+\d{4})*)\]", lambda keys: _citation(keys, cited), text)


def _citation(keys: re.Match[str], cited: Bibliography) -> str:
    try:
        return f"({cited.cite(*keys[1].replace('@', '').split())})"
    except KeyError:  # it is part of a name in the data
        return keys[0]


def upstream(manifest: Manifest, names: list[str]) -> list[str]:
    """List these steps, and the steps and sources that they read."""
    steps, found = {step["name"]: step for step in manifest["steps"]}, list(names)
    for name in found:
        if name in steps:
            given = [value for call in steps[name]["calls"] for value in call["parameters"].values()]
            read = [*steps[name]["source"].split(", "), *(value for value in given if isinstance(value, str))]
            found += [each for each in read if each not in found and (each in steps or each in manifest["sources"])]
    return found


def calls_behind(manifest: Manifest, name: str) -> list[Call]:
    """List the calls that lead from the data to a step, along their first inputs."""
    steps = {step["name"]: step for step in manifest["steps"]}
    calls: list[Call] = []
    while name in steps:
        calls, name = [*steps[name]["calls"], *calls], steps[name]["source"]
    return calls


def _joined(words: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(words)) or [""]
    if not others:
        return last
    return f"{', '.join(others)}{',' if any(',' in each or ' and ' in each for each in others) else ''} and {last}"


def _data_sentences(source: dict[str, Any], cited: Bibliography) -> list[str]:
    items = source["items"]

    def distinct(column: str) -> list[str]:
        return list(dict.fromkeys(item["shown"][column] for item in items if column in item["shown"]))

    credits = source["details"].get("credits", {})
    for dataset, own in credits.items():
        if not describing("datasets", dataset):
            cited.add_dataset(dataset, own)
    frequency = _joined(_FREQUENCIES.get(name, "") for name in distinct("frequency")[:1])
    quantity = _joined(filter(None, (item["kind"].get("name") for item in items))) or "output"
    if quantity.startswith(f"{frequency} "):  # as in "daily maximum air temperature"
        frequency = ""
    sentence = f"We use {frequency} {quantity} from {_datasets(distinct('dataset'), credits, distinct('experiment'))}"
    if experiments := distinct("experiment"):
        names = _joined(name if name == "historical" else display_name(name) for name in experiments)
        sentence += f", in the {names} experiment{'s' * (len(experiments) > 1)}"
        sentence += " [@oneill2016]" * any(re.fullmatch(r"ssp\d{3}", name) for name in experiments)
        runs = {(item["keys"].get("dataset"), item["keys"].get("member")) for item in items}
        sentence += _members(len(runs), len(distinct("dataset")), distinct("member"))
    sentences = [" ".join(sentence.split()) + "."]
    if left_out := list(source["left_out"]):
        sentences.append(f"{_joined(left_out)} {'are' if len(left_out) > 1 else 'is'} left out.")
    return sentences


def _datasets(names: list[str], credits: dict[str, dict[str, str]], experiments: list[str]) -> str:
    """Name the datasets, with the papers on them or on their project."""
    named = _joined(name + _keys(describing("datasets", name)) for name in names) or "the files listed"
    projects = sorted({own["project"] for own in credits.values() if "project" in own})
    papers = _keys([key for project in projects for key in describing("projects", project)])
    if not (experiments and names and (projects or len(names) > 1)):
        return named
    if len(names) == 1:
        return f"{named}, a model of {projects[0]}{papers}"
    return f"{len(names)} {_joined(projects)} models{papers}, namely {named}"


def _keys(keys: list[str]) -> str:
    return f" [{' '.join(f'@{key}' for key in keys)}]" if keys else ""


def _members(runs: int, datasets: int, members: list[str]) -> str:
    if not members:
        return ""
    if runs == 1:
        return f", member {members[0]}"
    return ", with one member of each" if runs == datasets else f", with {runs} members in all"


def _step_sentences(steps: list[Step], opening: str, told: set[str], manifest: Manifest) -> list[str]:
    """Write a sentence for every few actions that have not been `told`, each followed by how they are done."""
    sentences: list[str] = []
    actions: list[str] = []
    details: list[str] = []
    for step in steps:
        kinds = _kinds_behind(step, manifest)
        for call in step["calls"]:
            does, how = _telling(call, kinds, manifest)
            actions += [does] * (bool(does) and does not in told)
            details += [how] * (bool(how) and how not in told)
            told |= {does, how}
        if actions and (details or len(actions) > 1 or step is steps[-1]):
            sentences += [f"{opening} {_joined(actions)}.", *details]
            actions, details = [], []
            opening = {"We": "We then", "We also": "Further, we"}.get(opening, "We also")
    return sentences


def _kinds_behind(step: Step, manifest: Manifest) -> list[dict[str, Any]]:
    sources = [manifest["sources"][name] for name in upstream(manifest, [step["name"]]) if name in manifest["sources"]]
    return [item["kind"] for source in sources for item in source["items"]]


def _telling(call: Call, kinds: list[dict[str, Any]], manifest: Manifest) -> tuple[str, str]:
    """Give what a call does, and a sentence on how. One that passes the data on as they are gets neither."""
    name, parameters = call["operation"], call["parameters"]
    if swept := call.get("swept"):
        cases = _joined(f"each {parameter} of {_joined(labels)}" for parameter, labels in swept.items())
        return f"apply {name.replace('_', ' ')} with {cases}", ""
    has_grid = any(_SPACE & set(kind["dims"]) for kind in kinds)
    frequencies = {kind.get("frequency", "") for kind in kinds}
    idle = {"area_mean": not has_grid, "annual_mean": frequencies == {"yr"}, "monthly_mean": frequencies == {"mon"}}
    idle["time_mean"] = not any({"time", "month"} & set(kind["dims"]) for kind in kinds)
    if idle.get(name):
        return "", ""
    if name == "select":
        return _selection(call, has_grid), ""
    for entry in _entries().get(name, ()):
        if all((parameters.get(key) or False) == value for key, value in entry.get("when", {}).items()):
            words = _parameter_words(call) | _statistics(call, manifest)
            return entry["does"].format_map(words).replace(", at a lag of 0", ""), entry.get("how", "").format_map(
                words
            )
    if name not in manifest["operations"]:
        return f"apply our own function {call['text'].removeprefix('script ').partition('(')[0]}", ""
    if "title" in parameters:  # a figure
        return "", ""
    first = re.split(_END_OF_CLAUSE, manifest["operations"][name]["doc"])[0].removesuffix(".")
    return (first[:1].lower() + first[1:]).replace("`", ""), ""


@cache
def _entries() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _parameter_words(call: Call) -> dict[str, str]:
    words = {"over": {"dataset": "models", None: "runs"}.get(call["over"], f"{call['over']}s")}
    for name, value in call["parameters"].items():
        if name in ("confidence", "share", "rate") and value:
            words[name] = f"{value * 100:g}%"
        elif name in ("period", "baseline", "training") and value:
            words[name] = _period(value)
        else:
            words[name] = _joined(_WORDS.get(each, each) for each in map(str, _listed(value)))
    if words.get("season") in MONTH_NAMES:
        words["season"] = FULL_MONTH_NAMES[MONTH_NAMES.index(words["season"])].title()
    words["condition"] = _joined(f"{side} {words[side]}" for side in ("above", "below") if call["parameters"].get(side))
    return words


def _statistics(call: Call, manifest: Manifest) -> dict[str, str]:
    """Name all the statistics that the plan takes with this operation, so that they are told in one breath."""
    calls = [each for step in manifest["steps"] for each in step["calls"] if each["operation"] == call["operation"]]
    names = [str(each["parameters"].get("statistic")) for each in calls if each["over"] == call["over"]]
    return {"statistic": _joined(_WORDS.get(name, name) for name in names if name != "percentile")}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _period(text: Any) -> str:
    first, _, last = str(text).partition("/")
    if str(text).endswith("/") or not first:
        return f"the years from {first}" if first else f"the years up to {last}"
    return period_in_words(Period.parse(str(text)))


def _selection(call: Call, has_grid: bool) -> str:
    parameters = call["parameters"]
    parts = [_period(parameters["period"])] if parameters.get("period") else []
    parts += [f"the months of {parameters['season']}"] if parameters.get("season") else []
    if "region" in call and has_grid:
        region = call["region"]
        named = f'the region "{region["words"]}" ({region["extent"]})' if region["words"] else region["extent"]
        parts.append(named + " [@iturbide2020]" * region["is_ar6"])
        if parameters.get("cells") == "share":
            parts[-1] += ", with each cell weighted by its share inside"
    if parameters.get("level") is not None:
        parts.append(f"the level {_joined(map(str, _listed(parameters['level'])))}")
    return f"select {' in '.join(parts)}" if parts else ""
