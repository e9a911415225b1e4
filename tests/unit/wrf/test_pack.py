import re

from support.folders import ROOT

PACKAGE = ROOT / "agent" / "earthmake"
# The checksums of what an earlier release wrote into its bundles, by their paths.
RECORDS = PACKAGE / "bundle" / "audit" / "releases"
NAMES_WRF = re.compile(r"(?i)(?<![a-z])(wrf|wps)")  # not ECMWF's msdwlwrf


def test_outside_its_package_wrf_is_named_only_where_the_packs_are_listed():
    naming = {}
    for folder in ("agent", "rules", "envs"):
        for path in (ROOT / folder).rglob("*.*"):
            if not path.is_file() or path.suffix == ".pyc" or {PACKAGE / "wrf", RECORDS} & set(path.parents):
                continue
            lines = [path.name, *path.read_text("utf-8", "replace").splitlines()]
            if found := [line.strip() for line in lines if NAMES_WRF.search(line)]:
                naming[path.relative_to(ROOT).as_posix()] = found
    assert naming == {"agent/earthmake/packs.py": ['"wrf": "earthmake.wrf.pack:PACK",']}
