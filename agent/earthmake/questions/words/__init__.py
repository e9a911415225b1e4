"""The built-in topics, and their words in the YAML files here."""

import re
from collections import Counter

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
_FOLDER_NOUNS = ("folder", "directory", "archive", "data", "dataset", "files")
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
        on_disk = catalog.records if catalog.roots else []  # a made-up catalog has no files
        records = [record for record in on_disk if normalise(catalog.locate(record).name) == match[1]]
        if not records:
            return [("file", match[1])]
        return _file(records, catalog)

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
    facets = ("dataset", "experiment", "member") if records[0].experiment else ("dataset",)
    for facet in facets:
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
    """Name the datasets, experiments and members. A later entry wins, so whole names come last."""
    datasets = catalog.values("dataset")
    found = _folder_names(catalog) | _project_names(catalog) | _cordex_names(datasets)
    found |= _short_names("dataset", datasets, cut=r".*[-_]", shortest=7)
    found |= _short_names("dataset", datasets, cut=r"v?[-_\d].*", shortest=4)
    for run in catalog.runs:
        if run.first.alias:  # a run that is named for its product or its models may be called as its file calls it
            found |= meaning([run.first.alias], *_file([run.first], catalog))
    found |= _short_names("member", catalog.values("member"), cut=r"(?<=\d)i.*", shortest=2)
    for pattern, aliases in _ALIASES.items():
        fitting = [name for name in datasets if re.search(pattern, name)]
        if len(fitting) == 1:
            found |= meaning(aliases, ("dataset", fitting[0]))
    for facet in ("dataset", "experiment", "member"):
        for name in catalog.values(facet):
            phrase = f"member {name}" if name.isdigit() else name
            found |= meaning([phrase], (facet, name))
    return found


def _project_names(catalog: Catalog) -> Phrases:
    """Name the projects. Where the data have just one, its name says no more than "the models"."""
    found: Phrases = {}
    present = {run.first.project for run in catalog.runs if run.first.experiment}
    for project in ("CMIP5", "CMIP6", "CMIP7", "CORDEX"):
        others = present - {project}
        if project != "CORDEX" or project not in present:
            others.discard("")  # a global model whose project cannot be told may be of the one that is named
        narrows: list[Meaning] = [("project", project)] if others else []
        found |= meaning([project], ("term", "models"), *narrows)
        found |= meaning([f"{project} mean"], ("term", "ensemble_mean"), *narrows)
        found |= meaning([f"which {project} model"], ("term", "ranking"), ("term", "models"), *narrows)
        if project == "CORDEX" and project in present:
            found |= _for_each_model(narrows)
    return found


def _cordex_names(datasets: list[str]) -> Phrases:
    """Name the domains, driving models and regional models of the CORDEX runs."""
    found: Phrases = {}
    for dataset in datasets:
        for key, label in parts_of(dataset).items():
            for name in spellings(label):
                phrases = [form.format(name) for form in _GROUP_FORMS[key]]
                found |= meaning(phrases, (key, name))
    for initials, name in _CORDEX_NAMES.items():
        if any(dataset.startswith(f"{initials}-") for dataset in datasets):
            found |= meaning([name], ("domain", initials))
    return found


def _for_each_model(narrows: list[Meaning]) -> Phrases:
    found: Phrases = {}
    for key, nouns in _GROUP_NOUNS.items():
        for noun in nouns:
            if narrows and noun in ("global model", "GCM"):  # beside the runs of global models, "each GCM" means those
                continue
            phrases = [f"{word} {noun}" for word in ("each", "every", "per", "by")]
            found |= meaning(phrases, ("term", "models"), ("for_each", key), *narrows)
    return found


def _folder_names(catalog: Catalog) -> Phrases:
    """Skip the name of a folder of data. One that is a plain word, such as "extremes", must be called a folder."""
    phrases = []
    for path in catalog.roots.values():
        if path.suffix:
            continue
        if path.name.isalpha():
            phrases += [f"{path.name} {noun}" for noun in _FOLDER_NOUNS]
            phrases += [f"folder {path.name}", f"directory {path.name}"]
        else:
            phrases.append(path.name)
    return meaning(phrases)


def _short_names(facet: str, names: list[str], cut: str, shortest: int) -> Phrases:
    """Let CERES stand for CERES-EBAF and r2 for r2i1p1f1, where only one name has that stem."""
    stems = {name: re.sub(cut, "", name) for name in names}
    uses = Counter(stems.values())
    found: Phrases = {}
    for name, stem in stems.items():
        if len(stem) >= shortest and not stem.isdigit() and uses[stem] == 1:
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
