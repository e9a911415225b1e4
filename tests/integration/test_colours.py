"""A label keeps one colour through the figures of a plan."""

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from earthmake.runtime.plot import layout
from support.fields import write_run
from support.quick import findings_of

PLAN = """
data:
  runs: {variable: tas, experiment: [historical, ssp245, ssp585]}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  mean: [from: yearly, select: {experiment: [ssp245, ssp585]}, time_mean]
  of_two: [from: yearly, select: {experiment: ssp585, dataset: [B, C]}]
findings: [mean]
figures:
  scenarios: [from: yearly, series: {colour: experiment}]
  means: [from: mean, bars: {x: dataset, colour: experiment, limits: [0, 300]}]
  all_models: [from: yearly, series: {colour: dataset}]
  two_models: [from: of_two, series]
"""


@pytest.mark.parametrize("style", ["", "style: [ggplot]"])
def test_a_label_has_one_colour_whichever_others_a_figure_shows(style, monkeypatch):
    for dataset in "ABC":
        for experiment, years in [("historical", (2012, 2014)), ("ssp245", (2015, 2017)), ("ssp585", (2015, 2017))]:
            write_run("data", lambda *_: 280.0, dataset, experiment, years=years)
    colours = {}

    def render(drawn):
        """Note the colours, and skip the layout and the picture, which take the time."""
        axes = Figure().add_subplot()
        drawn.panels[0].draw_on(axes)
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            colour = handle.get_color() if hasattr(handle, "get_color") else handle[0].get_facecolor()
            colours.setdefault(label, []).append(to_hex(colour))
        return Figure(figsize=(1, 1))

    monkeypatch.setattr(layout, "render", render)
    findings_of(PLAN + style, "data")
    for one, other in [("SSP2-4.5", "SSP5-8.5"), ("B", "C")]:
        assert len(colours[one]) > 1 and len({*colours[one]}) == len({*colours[other]}) == 1
        assert colours[one][0] != colours[other][0]
