"""The built-in topics, and their words in the YAML files here."""

import re

from ... import packs
from ...catalog import Catalog, Record
from ...catalog.stations import by_station, station_of
from ...plan.sources.query import spellings
from ...runtime.core import variables
from ...runtime.core.errors import listing
from ...runtime.core.periods import Period
from ...runtime.core.value import parts_of
from ...runtime.geo import regions
from .. import dates, numbers, places
from ..lexicon import Meaning, Pattern, Phrases, Topic, meaning
from ..meaning import queries
from ..quantities import derived, quantity
from ..stations import station_names
from ..tokens import normalise

# Names for the datasets whose own name matches the pattern.
_ALIASES = {
    "nsidc_nt$": ["NASA Team", "NSIDC NASA Team", "NSIDC NT"],
    "nsidc_bt$": ["Bootstrap", "NSIDC Bootstrap", "NSIDC BT", "NASA Bootstrap"],
    "osisaf$": ["OSI SAF", "OSISAF", "EUMETSAT OSI SAF"],
    "walsh$": ["Walsh"],
    "HadISST_nsidc$": ["HadISST nsidc"],
    "HadISST_orig$": ["HadISST orig", "original HadISST"],
    "^GISTEMP$": ["GISS", "GISS surface temperature analysis", "GISTEMP v4", "GISTEMP4"],
    "^HadCRUT5$": ["HadCRUT 5"],
    "^ERSSTv5$": ["ERSST v5", "ERSST5"],
    "^ERA-Interim$": ["ERAINT", "ERA I"],
    "^E-OBS$": ["EOBS"],
    "^MERRA-2$": ["MERRA2"],
    "^CRU-TS$": ["CRU"],
    "^CERES-EBAF$": ["EBAF"],
    "^RAPID$": ["RAPID array", "RAPID MOCHA"],
    r"^[bf]\.e\d\d": ["CESM"],
}
_GROUP_FORMS = {
    "domain": ["{}", "{} domain", "domain {}", "{} grid"],
    "driving_model": ["{}", "driven by {}", "forced by {}", "{} driven", "driving model {}", "downscaling {}"],
    "regional_model": ["{}", "regional model {}", "{} regional model", "RCM {}"],
}
_GROUP_NOUNS = {
    "regional_model": ["regional model", "regional climate model", "RCM"],
    "driving_model": ["driving model", "driving GCM", "driver", "global model", "GCM"],
}
_CORDEX_NAMES = {"EUR": "EURO-CORDEX", "NAM": "NA-CORDEX", "AFR": "CORDEX-Africa", "MED": "Med-CORDEX"}
_PURPOSES = "thesis|paper|manuscript|article|report|talk|poster|slides?|lecture|class|course|homework|assignment|exam|"
_PURPOSES += "proposal|blog|briefing|chapter|caption|study|supervisor|advisor|reviewer|colleague|students?"
_PATTERNS = [
    *places.PLACES,
    *dates.PERIODS,
    *dates.SEASONS,
    *dates.SPANS,
    *numbers.LEVELS,
    *numbers.THRESHOLDS,
    *numbers.UNITS,
    *numbers.RATES,
    *numbers.STATISTICS,
    Pattern(r"(\d+)\s*m(?:\s+deep)?(?=\s+mixed[\s-]layer)", level="0-{1} m"),
    Pattern(r"(?:^|(?<=[,.;:] )|(?<=we )|(?<=\bi ))(?:drop|remove)", role="without"),
    Pattern(rf"(?:(?:for|in|writing)\s+(?:an?|the)|my|our)\s+(?:{_PURPOSES})"),
]


def _patterns(catalog: Catalog) -> list[Pattern]:
    """Add those of the packs, and the names of the data's files, to the patterns."""

    def read_file(match: re.Match[str]) -> list[Meaning]:
        records = [record for record in catalog.records if normalise(catalog.locate(record).name) == match[1]]
        return _file(records, catalog) if records else [("file", match[1])]

    patterns = []
    for of_pack in packs.functions("words", "climate_patterns"):
        patterns += of_pack()
    return [
        *patterns,
        *_PATTERNS,
        *places.file_patterns(catalog),
        Pattern(r"(?:[\w-]+/)*([\w+.-]+\.(?:nc4?|csv|tsv|txt|dat|data|dly|gz|gri?b2?))", read_file),
    ]


def _file(records: list[Record], catalog: Catalog) -> list[Meaning]:
    """Let a file's name stand for what all its series have in common, and a table of models for itself."""
    if not records[0].frequency and len({record.dataset for record in records}) > 1:
        return [("file", catalog.locate(records[0]).name)]
    meanings = []
    for facet in ("dataset", "experiment", "member") if records[0].experiment else ("dataset",):
        names = {getattr(record, facet) for record in records}
        if len(names) == 1 and min(names):
            meanings.append((facet, min(names)))
    if len({record.station for record in records}) == 1 and records[0].station:
        meanings.append(("station", records[0].station))
    return meanings


def _names(catalog: Catalog) -> Phrases:
    """Name the runs in the data, and then the variables, regions and cities that any question may name."""
    found: Phrases = {}
    for name, country in regions.countries().items():  # a dataset or a column may take over such a name
        found |= meaning(country["words"], ("region", name))
    found = places.feature_names(catalog, asked_for=False) | found | _run_names(catalog)
    for name in (*catalog.values("variable"), *variables.table(), *derived()):
        found |= meaning([name, quantity(name).name], ("variable", (name,)))
    for name, region in regions.named().items():
        if "country" not in region:
            found |= meaning([name.replace("_", " "), *region.get("words", ())], ("region", name))
    for name, (lat, lon) in places.cities().items():
        found |= meaning([name], ("region", {"lat": lat, "lon": lon}))
    return found | places.feature_names(catalog, asked_for=True) | station_names(catalog, found)


def _run_names(catalog: Catalog) -> Phrases:
    found = _folder_names(catalog) | _group_names(catalog)
    found |= _short_names("dataset", {name: re.sub(r".*[-_]", "", name) for name in catalog.values("dataset")}, 7)
    found |= _short_names("dataset", {name: re.sub(r"v?[-_\d].*", "", name) for name in catalog.values("dataset")}, 4)
    # A run that is named for its product or its models may still be called as its file calls it.
    for record in (run.first for run in catalog.runs if run.first.alias):
        found |= meaning([record.alias], *_file([record], catalog))
    found |= _short_names("member", {name: re.sub(r"(?<=\d)i.*", "", name) for name in catalog.values("member")}, 2)
    for pattern, aliases in _ALIASES.items():
        fitting = [name for name in catalog.values("dataset") if re.search(pattern, name)]
        if len(fitting) == 1:
            found |= meaning(aliases, ("dataset", fitting[0]))
    for facet in ("dataset", "experiment", "member"):
        for name in catalog.values(facet):
            found |= meaning([f"member {name}" if name.isdigit() else name], (facet, name))
    return found


def _group_names(catalog: Catalog) -> Phrases:
    """Name the projects, and the domains, driving models and regional models of the CORDEX runs."""
    found: Phrases = {}
    present = {run.first.project for run in catalog.runs} - {""}
    for project in ("CMIP5", "CMIP6", "CMIP7", "CORDEX"):
        narrows = [("project", project)] if present - {project} else []
        found |= meaning([project], ("term", "models"), *narrows)
        found |= meaning([f"{project} mean"], ("term", "ensemble_mean"), *narrows)
        found |= meaning([f"which {project} model"], ("term", "ranking"), ("term", "models"), *narrows)
        if project == "CORDEX" and project in present:
            found |= _for_each_model(narrows)
    for dataset in catalog.values("dataset"):
        for key, label in parts_of(dataset).items():
            for name in spellings(label):
                phrases = [form.format(name) for form in _GROUP_FORMS[key]]
                found |= meaning(phrases, (key, name))
    for initials, name in _CORDEX_NAMES.items():
        if any(dataset.startswith(f"{initials}-") for dataset in catalog.values("dataset")):
            found |= meaning([name], ("domain", initials))
    return found


def _for_each_model(narrows: list[Meaning]) -> Phrases:
    found: Phrases = {}
    for key, nouns in _GROUP_NOUNS.items():
        for word in ("each", "every", "per", "by"):
            # Beside the runs of global models, "each GCM" means those.
            phrases = [f"{word} {noun}" for noun in nouns if not narrows or noun not in ("global model", "GCM")]
            found |= meaning(phrases, ("term", "models"), ("for_each", key), *narrows)
    return found


def _folder_names(catalog: Catalog) -> Phrases:
    """Skip the name of a folder of data. One that is a plain word, such as "extremes", must be called a folder."""
    found: Phrases = {}
    for name in (path.name for path in catalog.roots.values() if not path.suffix):
        forms = [f"{name} {noun}" for noun in ("folder", "directory", "archive", "data", "dataset", "files")]
        found |= meaning([*forms, f"folder {name}", f"directory {name}"] if name.isalpha() else [name])
    return found


def _short_names(facet: str, stems: dict[str, str], shortest: int) -> Phrases:
    """Let CERES stand for CERES-EBAF and r2 for r2i1p1f1, where only one name has that stem."""
    found: Phrases = {}
    for name, stem in stems.items():
        if len(stem) >= shortest and not stem.isdigit() and list(stems.values()).count(stem) == 1:
            found |= meaning([stem], (facet, name))
    return found


def _contents(catalog: Catalog) -> list[str]:
    present = {facet: catalog.values(facet) for facet in ("variable", "dataset")}
    if stations := by_station(catalog):
        present["station"] = sorted({station_of(record).label for record in stations})
    return [f"The data have the {facet}s: {listing(names, 45)}." for facet, names in present.items()]


def _sample() -> Catalog:
    """Make up a catalog of two models and one set of observations. It has no files."""
    past, future = Period.parse("1850/2014"), Period.parse("2015/2100")
    experiments = dict.fromkeys(["historical", "hist-GHG", "hist-aer", "hist-nat"], past)
    experiments |= dict.fromkeys(["piControl", "abrupt-4xCO2", "1pctCO2"], past)
    experiments |= dict.fromkeys(["ssp126", "ssp245", "ssp585"], future)
    records = []
    for variable in ("tas", "pr", "tos", "rtnt", "msftmz", "thetao", "uo", "vo", "hfds"):
        records.append(Record("", "ERA5", variable, frequency="mon", period=past))
        for dataset in ("CESM2", "MIROC6"):
            for experiment, period in experiments.items():
                records.append(Record("", dataset, variable, experiment, "r1i1p1f1", "mon", period=period))
    return Catalog({}, records)


def _has_data(catalog: Catalog) -> bool:
    return bool(catalog.records)


CLIMATE = Topic("climate", _has_data, queries, _patterns, _names, _contents, sample=_sample)
CLAIMS = Topic("claims", _has_data, queries, _patterns, _names, _contents, extends="climate", sample=_sample)
