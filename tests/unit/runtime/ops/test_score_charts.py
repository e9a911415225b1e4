"""Portrait plots and tables."""

import csv
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.figures import MODELS, numbers, rendered

TEXT = r"=[R&D] 5% <b>_#{x}^~\relax $"


def scores():
    return {"rmse": numbers([3, 1, 2], spread=1), "bias": numbers([-0.5, 0.25], units="W m-2")}


def written(suffix, **options):
    drawn = ops.table(scores(), sort="rmse", **options)
    return drawn.texts[suffix](drawn.panels[0], TEXT)


def test_a_portrait_shows_errors_relative_to_their_median():
    errors = {"djf": numbers([1, 2, 4], spread=1), "jja": numbers([30, 10, 5], spread=1)}
    mesh = rendered(ops.portrait(errors)).axes[0].collections[0]
    assert np.array(mesh.get_array()) == pytest.approx(np.array([[-50, 0, 100], [200, 0, -50]]))


def test_a_bias_is_never_divided_by_its_median():
    biases = numbers([-1, 0, 1])
    assert [float(cell.data) for cell in ops.portrait(biases).panels[0].data[3:]] == [-1, 0, 1]
    with pytest.raises(Declined, match="relative: spread"):
        ops.portrait.after_check(biases, relative="median")


def test_a_table_has_a_row_for_each_dataset_and_a_column_for_each_step():
    assert list(csv.reader(written(".csv").replace("\xa0", " ").splitlines())) == [
        ["Dataset", "RMSE (K)", "Bias (W m⁻²)"],
        [MODELS[1], "1.0", "0.25"],
        [MODELS[2], "2.0", ""],
        [MODELS[0], "3.0", "-0.5"],
    ]
    assert rf"{MODELS[0]} & 3 & $-$0.500 \\" in written(".tex")


def test_users_text_stays_text():
    labels = {MODELS[0]: TEXT}
    assert f"'{TEXT}" in written(".csv", labels=labels)
    assert written(".html", labels=labels).count("&lt;b&gt;") == 2
    assert r"\relax" not in written(".tex", labels=labels)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_sets_the_table_with_no_package():
    table = written(".tex", labels={MODELS[0]: TEXT[1:], "bias": "Niño 3.4, 5°N"})
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", "utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
