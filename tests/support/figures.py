"""One figure of each type, with labels as long as real ones, and a search for text that overlaps or is cut off."""

from datetime import timedelta
from functools import cache
from itertools import combinations
from tempfile import TemporaryDirectory

import cftime
import numpy as np
import xarray as xr
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.plot import layout, style
from support import ops
from support.fields import item

MODELS = ("ACCESS-ESM1-5", "CESM2-WACCM-FV2", "IPSL-CM6A-LR-INCA", "MIROC6", "MPI-ESM-1-2-HAM", "UKESM1-0-LL")
SCENARIOS = ("ssp126", "ssp245", "ssp585")


def rendered(drawn, settings=None):
    with style.applied(settings or {}):
        figure = layout.render(drawn)
        FigureCanvasAgg(figure).draw()
    return figure


def legend_of(figure):
    return [text.get_text().replace("\n", " ") for legend in figure.legends for text in legend.get_texts()]


def number(value, units="K", name="change of near-surface air temperature", **attrs):
    return xr.DataArray(float(value), attrs={"units": units, "long_name": name, "difference": 1} | attrs)


def numbers(values, **attrs):
    """A number for each of the first models."""
    return Value([Item({"dataset": name}, number(one, **attrs)) for name, one in zip(MODELS, values, strict=False)])


def series(values, frequency="yr", start=(2000, 7, 1), step=timedelta(365), **attrs):
    times = [cftime.DatetimeNoLeap(*start) + place * step for place in range(len(values))]
    attrs = number(0, frequency=frequency, **attrs).attrs
    return xr.DataArray(
        np.array(values, float),
        coords={"time": times, "days": ("time", [step / timedelta(1)] * len(times))},
        dims="time",
        attrs=attrs,
    )


@cache
def field_in_time():
    def signal(year, month, lat, lon):
        return (
            280 + 0.03 * (year - 2000) * (1 + np.sin(np.radians(lat + lon))) + np.sin(year * month + lon / 60) + month
        )

    with TemporaryDirectory() as folder:
        return item(folder, signal, years=(2000, 2019)).load()


def one(data, **keys):
    return Value([Item({"dataset": MODELS[2], **keys}, data)])


def projections():
    noise = np.random.default_rng(1).normal(0, 0.15, (len(MODELS), len(SCENARIOS), 100))
    items = []
    for (model, scenario), _ in np.ndenumerate(noise[..., 0]):
        values = np.linspace(0, (1 + model / 6) * (1 + scenario), 100) + noise[model, scenario]
        items.append(Item({"dataset": MODELS[model], "experiment": SCENARIOS[scenario]}, series(values)))
    return Value(items)


def ends():
    return Value([Item(each.keys, number(each.data[-1])) for each in projections()])


def scores():
    draw = np.random.default_rng(2).uniform
    names = ("rmse_djf", "rmse_jja", "error_of_the_seasonal_cycle", "nino34")
    return {name: numbers(draw(0.5, 1.5, 6), name="RMSE", spread=1) for name in names}


def trends():
    return ops.trend(ops.annual_mean(field_in_time()))


def maps(count=1, region=None, **options):
    data = ops.select(trends(), region=region) if region else trends()
    return ops.map(Value([Item({"dataset": name}, data) for name in MODELS[:count]]), **options)


def lines(**options):
    mean = projections().reduce(ops.ensemble_mean, over="dataset")
    return ops.series(projections(), overlay=mean, colour="experiment", **options)


def hours(**options):
    data = series(np.sin(np.arange(60) / 4), "hr", (2004, 2, 27), timedelta(hours=1))
    return ops.series(one(data), **options)


def wavelets(operation, **options):
    return ops.spectrum(one(operation(ops.anomaly(ops.area_mean(field_in_time())))), **options)


def marks():
    return Value([Item({}, (trends() > 0.3).astype(float).assign_attrs(units="1", long_name="80% agree on the sign"))])


FIGURES = {
    "series": lambda **page: lines(trend=True, y_lines={"Paris goal": 1.5}, **page),
    "many series": lambda **page: ops.series(projections(), colours={"MIROC6": "red"}, **page),
    "climatology": lambda **page: ops.series(one(ops.climatology(ops.area_mean(field_in_time()))), mark="max", **page),
    "hours": hours,
    "bars": lambda **page: ops.bars(ends(), overlay=ends().reduce(ops.ensemble_mean, over="dataset"), **page),
    "scatter": lambda **page: ops.scatter(numbers(range(6)), x=numbers(np.arange(6) ** 2 * 12345), fit=True, **page),
    "taylor": lambda **page: ops.taylor(
        numbers([0.1, 0.5, 0.8, 0.9, 0.95, 0.99], units="1"),
        spread=numbers(np.linspace(0.5, 1.5, 6), units="1"),
        **page,
    ),
    "profile": lambda **page: ops.profile(one(ops.zonal_mean(trends())), **page),
    "hovmoller": lambda **page: ops.hovmoller(one(ops.meridional_mean(ops.anomaly(field_in_time()))), **page),
    "section": lambda **page: ops.section(one(ops.climatology(ops.zonal_mean(field_in_time()))), **page),
    "spectrum": lambda **page: wavelets(ops.wavelet_spectrum, **page),
    "wavelet power": lambda **page: wavelets(ops.wavelet_power, **page),
    "map": lambda **page: maps(hatch=marks(), outline="nino34", borders=True, mark="max", **page),
    "six maps": lambda **page: maps(6, region="tropics", **page),
    "conic map": lambda **page: maps(region={"lat": [10, 80], "lon": [0, 120]}, projection="lambert_conformal", **page),
    "polar map": lambda **page: maps(projection="south_polar", stipple=marks(), **page),
    "box": lambda **page: ops.box(ends(), **page),
    "histogram": lambda **page: ops.histogram(projections().where(dataset=MODELS[1]), **page),
    "density": lambda **page: ops.density(projections().where(experiment="ssp585"), **page),
    "areas": lambda **page: ops.areas(projections().where(dataset=MODELS[1]), **page),
    "portrait": lambda **page: ops.portrait(scores(), **page),
    "table": lambda **page: ops.table(scores(), **page),
    "panels": lambda **page: ops.panels(
        [lines(), maps(), ops.density(projections().where(experiment="ssp585"))], **page
    ),
}


def faults_of_text(figure, monkeypatch):
    """Draw a figure, and list the texts that leave the page, overlap each other, or reach into another panel."""
    texts = {}
    for text in figure.findobj(Text):
        monkeypatch.setattr(text, "draw", _recording(text, texts))
    figure.canvas.draw()
    assert texts
    faults = []
    for text, box in texts.items():
        if not all(figure.bbox.contains(*corner) for corner in box.corners()):
            faults.append(f"{text.get_text()!r} is cut off")
        for axes in figure.axes:
            if axes.axison and axes.bbox.overlaps(box) and text not in axes.findobj():
                faults.append(f"{text.get_text()!r} reaches into a panel")
    for (first, box), (second, other) in combinations(texts.items(), 2):
        if box.overlaps(other) and first.get_rotation() % 90 == second.get_rotation() % 90 == 0:
            faults.append(f"{first.get_text()!r} overlaps {second.get_text()!r}")
    return faults


def _recording(text, texts):
    draw = text.draw

    def record(renderer):
        draw(renderer)
        if text.get_visible() and text.get_text().strip():
            texts[text] = text.get_window_extent(renderer).padded(-0.5)

    return record
