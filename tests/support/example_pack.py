"""The pack in examples/, and a station's record for it."""

import json
from pathlib import Path

from .folders import ROOT

PROJECT = ROOT / "examples" / "earthmake-stations"
QUESTION = "What is the skewness of temperature?"
# One year in five is warm. Two values with the shares p and 1 - p have the skewness (1 - 2p) / sqrt(p (1 - p)).
SKEWNESS = (1 - 2 * 0.2) / (0.2 * 0.8) ** 0.5


def write_station(folder):
    values = [10 + 2 * (year % 5 == 0) for year in range(1981, 2011) for _ in range(12)]
    record = {"variable": "tas", "units": "degC", "start": "1981-01", "values": values}
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "Hilltop.station.json").write_text(json.dumps(record))
