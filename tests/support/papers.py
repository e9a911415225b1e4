"""PDFs made from text."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def write_pdf(path, text, scanned=False):
    """One page. A scan is a picture with no text layer."""
    page = Figure(figsize=(8.3, 11.7))
    if scanned:
        page.add_subplot().imshow([[0, 1], [1, 0]]).axes.set_axis_off()
    else:
        for number, line in enumerate(text.splitlines()):
            page.text(0.08, 0.95 - 0.018 * number, line, fontsize=9)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        page.savefig(path)
    return Path(path)
