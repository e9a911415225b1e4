"""Reading a plan's `style`."""

import matplotlib.style
import pytest

from earthmake.plan.style import read_style
from earthmake.runtime.core.errors import Declined


def test_later_parts_win_and_a_sheet_is_carried(tmp_path):
    text = '\ufeff# a\r\nfont.size : 7  # points\r\ntext.color: "#112233"\r\nbackend: TkAgg\r\nlines.linewidth: 2\r\n'
    (tmp_path / "ours.mplstyle").write_bytes(text.encode())
    settings, files = read_style(["ours.mplstyle", {"lines.linewidth": 3}], tmp_path)
    assert settings == {"font.size": "7", "text.color": "#112233", "lines.linewidth": 3}
    assert list(files) == ["ours.mplstyle"]


@pytest.mark.parametrize("name", [name for name in matplotlib.style.available if name[0] != "_"])
def test_built_in_styles_are_read_as_matplotlib_reads_them(name):
    ours, theirs = matplotlib.RcParams(read_style(name, None)[0]), matplotlib.style.library[name]
    assert dict(ours).items() <= dict(theirs).items() and len(ours) >= len(theirs) - 2


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        ("gplot", "ggplot"),
        ({"font.sise": 7}, "Did you mean font.size"),
        ({"font.size": "big"}, "font.size"),
        ({"text.usetex": True}, "needs LaTeX"),
        ("../other.mplstyle", "in or below"),
        ("absent.mplstyle", "absent.mplstyle"),
    ],
)
def test_a_faulty_style_is_declined(style, cause, tmp_path):
    with pytest.raises(Declined, match=cause):
        read_style(style, tmp_path)
