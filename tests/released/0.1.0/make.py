"""How the archives beside this file were made: with Earthmake 0.1.0's Python, and its `tests/` on PYTHONPATH.

The data are generated. Models A and B warm by 0.2 and 0.4 K a decade, and WRF's programs are the tests' stand-ins.
"""

import os
import re
import tarfile
from pathlib import Path

from support import standin_wrf
from support.fields import write_run
from support.real import earthmake

HERE = Path(__file__).parent
PLAN = """format: 1
question: How warm were the three warmest years?
data:
  runs: {variable: tas}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  warmest:
    - from: yearly
    - script: {file: steps/extremes.py, function: largest, parameters: {count: 3}, gives: {dims: []}}
findings: [warmest]
"""
STEP = 'def largest(data, count):\n    return data.sortby(data).isel(time=slice(-count, None)).mean("time")\n'


def stored(entry):
    """Leave out what is of this machine (logs, links, byte code, owners), and the pictures, which are large."""
    if entry.issym() or re.search(
        r"/(\.snakemake|logs|__pycache__|results/figures|results/report\.html)(/|$)|/rsl\.|\.log$", entry.name
    ):
        return None
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


for dataset, rate in {"A": 0.02, "B": 0.04}.items():
    write_run("data", lambda year, *_, rate=rate: 280 + rate * (year - 2000), dataset, years=(2000, 2011))
earthmake("ask", "What is the trend of tas in 2000-2011?", "--data", "data", "--out", "question")

Path("steps").mkdir()
Path("steps/extremes.py").write_text(STEP)
Path("plan.yaml").write_text(PLAN)
earthmake("compile", "plan.yaml", "--data", "data", "--out", "script")
earthmake("run", "script")
earthmake("export", "script", "--out", HERE / "export.zip")

os.environ |= standin_wrf.install("site")
standin_wrf.write_forcing("forcing")
Path("plan.yaml").write_text(standin_wrf.plan(domains=standin_wrf.EXPERIMENT["domains"][:1]))
earthmake("compile", "plan.yaml", "--data", "forcing", "--out", "wrf")
earthmake("run", "wrf")

for bundle in ("question", "script", "wrf"):
    for file in Path(bundle).rglob("*"):
        if file.suffix in (".yaml", ".json", ".html") and str(Path.cwd()) in (text := file.read_text()):
            before = file.stat()
            file.write_text(text.replace(str(Path.cwd()), ".."))
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
with tarfile.open(HERE / "bundles.tar.xz", "w:xz") as archive:
    for folder in ("data", "forcing", "question", "script", "wrf"):
        archive.add(folder, filter=stored)
