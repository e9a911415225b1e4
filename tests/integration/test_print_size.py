"""Each type of figure at one column's width, in Earthmake's style and in another."""

import pytest
from matplotlib.collections import Collection
from matplotlib.text import Text

from support import ops
from support.figures import FIGURES, faults_of_text, rendered, scores

PAGE = {"width": "single", "title": "Multi-model mean {name} {scope}"}


@pytest.mark.parametrize("name", FIGURES)
def test_no_text_overlaps_or_is_cut_off(name, monkeypatch):
    assert faults_of_text(rendered(FIGURES[name](**PAGE)), monkeypatch) == []


@pytest.mark.parametrize("name", ["series", "portrait", "taylor", "panels"])
def test_nor_in_a_larger_and_wider_font(name, monkeypatch):
    figure = rendered(FIGURES[name](**PAGE), {"font.size": 10, "font.family": "serif"})
    assert faults_of_text(figure, monkeypatch) == []


def test_the_search_finds_an_overlap(monkeypatch):
    figure = rendered(ops.portrait(scores(), **PAGE))
    figure.axes[0].tick_params(axis="x", labelrotation=0)
    assert any("overlaps" in fault for fault in faults_of_text(figure, monkeypatch))


@pytest.mark.parametrize("name", [name for name in FIGURES if "map" not in name or name == "map"])
def test_a_style_reaches_every_text_and_line(name):
    """The style is so far from the usual one that whatever ignores it stands out."""
    widths = dict.fromkeys(("lines.linewidth", "axes.linewidth", "grid.linewidth", "patch.linewidth"), 0.01)
    cycle = "cycler(color=['r', 'g', 'b', 'c', 'm', 'y'])"
    figure = rendered(FIGURES[name](), {"font.size": 4, "font.family": "monospace", "axes.prop_cycle": cycle} | widths)
    for text in figure.findobj(Text):
        if text.get_text():
            assert text.get_size() <= 5 and text.get_family()[0] == "monospace", text
    for axes in figure.axes:
        for line in axes.lines:
            assert line.get_linewidth() < 0.03 and not str(line.get_color()).startswith("#"), line
        for shape in axes.findobj(Collection):
            assert max(shape.get_linewidth(), default=0) < 0.03, shape
