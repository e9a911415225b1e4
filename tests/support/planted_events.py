"""A planted ensemble for event attribution: monthly heat whose yearly maxima follow a known GEV."""

import numpy as np
import xarray as xr
import yaml
from scipy.stats import genextreme

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from support.quick import findings_of

SCALE, SHAPE, SLOPE = 1.0, -0.1, 1.5  # of the yearly maxima. The slope is in K for each K of global warming.
MODELS = {"Slow": {"pace": 0.9}, "Fast": {"pace": 1.4}, "Noisy": {"scale": 3.0}, "Upside": {"hottest_month": 0}}


def warming(years, pace=1.0):
    """Global warming since 1850-1900. At the usual pace it is 1.2 K in 2023."""
    return pace * 1.2 * (np.maximum(years - 1900, 0) / 123) ** 2


def true_ratio(return_period, cooler=1.2):
    level = genextreme.isf(1 / return_period, -SHAPE, scale=SCALE)
    return 1 / return_period / genextreme.sf(level, -SHAPE, loc=-SLOPE * cooler, scale=SCALE)


def _monthly(years, random, pace=1.0, scale=SCALE, hottest_month=6):
    maxima = genextreme.rvs(-SHAPE, 305 + SLOPE * warming(years, pace), scale, random_state=random)
    return (maxima[:, None] + 10 * (np.cos((np.arange(12) - hottest_month) * np.pi / 6) - 1)).ravel()


def _write(path, name, values, first_year):
    since = {"units": f"days since {first_year}-01-01", "calendar": "noleap"}
    time = ("time", (np.arange(len(values)) + 0.5) * 365 / 12, since)
    xr.Dataset({name: ("time", values, {"units": "K"})}, {"time": time}).to_netcdf(path)


def write_ensemble(folder, models=MODELS, seed=0):
    """Observations from 1950 to 2023, and models from 1950 to 2050. "Noisy" and "Upside" are the bad ones."""
    folder.mkdir(exist_ok=True)
    random, long = np.random.default_rng(seed), np.arange(1850, 2024)
    _write(folder / "station.nc", "tasmax", _monthly(np.arange(1950, 2024), random), 1950)
    rows = [f"{year},{value:.4f}" for year, value in zip(long, warming(long), strict=True)]
    (folder / "gmst.csv").write_text("\n".join(["year,gmst (K)", *rows]))
    for model, traits in models.items():
        for experiment, (first, last) in {"historical": (1950, 2014), "ssp245": (2015, 2050)}.items():
            years, run = np.arange(first, last + 1), f"{model}_{experiment}_r1i1p1f1_gn_{first}"
            _write(folder / f"tasmax_Amon_{run}01-{last}12.nc", "tasmax", _monthly(years, random, **traits), first)
            globe = 287 + warming(years, traits.get("pace", 1.0))
            _write(folder / f"tas_Amon_{run}01-{last}12.nc", "tas", np.repeat(globe, 12), first)
    return folder


def without_figures(question, *data, draws=None):
    """The findings of a question, from its plan less the figures and perhaps with fewer draws, to save time."""
    plan = yaml.safe_load(plan_question(question, Catalog.scan(list(data)))[0].text)
    del plan["figures"]
    for pipeline in plan["steps"].values():
        if draws and "fit_distribution" in pipeline[-1]:
            pipeline[-1]["fit_distribution"]["draws"] = draws
    return findings_of(yaml.safe_dump(plan, sort_keys=False), *data)
