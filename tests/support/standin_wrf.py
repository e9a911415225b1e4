"""An installation of the stand-in programs, a small forcing for it, and the WRF rules run in this process.

for name, path in install(folder).items(): monkeypatch.setenv(name, path)
write_forcing(data); Path("plan.yaml").write_text(plan())   # then compile with --data, and run
"""

import json
import shlex
import sys
from contextlib import chdir
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from earthmake.bundle import read_manifest
from earthmake.bundle.folder import read_config
from earthmake.commands.compile import compile_plan
from earthmake.wrf.runtime.simulation import stages
from earthmake.wrf.runtime.simulation.installation import Installation

from . import standin_programs
from .quick import Named, pick, run_here

BUNDLE = Path("bundle")
# Name, GRIB2 discipline, category, parameter and type of level, and the levels.
ALOFT = [(100_000,), (50_000,), (1000,)]
FIELDS = [
    *(
        (name, 0, *code, 100, ALOFT)
        for name, code in {"TT": (0, 0), "UU": (2, 2), "VV": (2, 3), "RH": (1, 1), "HGT": (3, 5)}.items()
    ),
    ("TT", 0, 0, 0, 103, [(2,)]),
    ("UU", 0, 2, 2, 103, [(10,)]),
    ("PSFC", 0, 3, 0, 1, [(0,)]),
    ("SKINTEMP", 0, 0, 0, 1, [(0,)]),
    ("LANDSEA", 2, 0, 0, 1, [(0,)]),
    ("ST000010", 2, 0, 2, 106, [(0, 10)]),
    ("SM000010", 2, 0, 192, 106, [(0, 10)]),
    ("SM010040", 2, 0, 192, 106, [(10, 40)]),
]
ENTRIES = {
    "time_control": {
        "integer, dimension(max_domains)": "history_interval frames_per_outfile "
        + " ".join(f"{end}_{unit}" for end in ("start", "end") for unit in "year month day hour minute second".split()),
        "integer": "interval_seconds",
        "logical, dimension(max_domains)": "input_from_file",
    },
    "domains": {
        "integer, dimension(max_domains)": "e_we e_sn e_vert grid_id parent_id i_parent_start j_parent_start "
        "parent_grid_ratio parent_time_step_ratio",
        "integer": "max_dom time_step time_step_fract_num time_step_fract_den "
        "num_metgrid_levels num_metgrid_soil_levels",
        "real, dimension(max_domains)": "dx dy",
        "real": "p_top_requested",
    },
    "physics": {
        "integer, dimension(max_domains)": "mp_physics cu_physics ra_lw_physics ra_sw_physics bl_pbl_physics "
        "sf_sfclay_physics sf_surface_physics",
        "integer": "sst_update icloud",
        "real, dimension(max_domains)": "radt",
        "character*256": "physics_suite",
    },
    "dynamics": {
        "integer": "w_damping damp_opt",
        "integer, dimension(max_domains)": "diff_opt km_opt",
        "real, dimension(max_domains)": "zdamp dampcoef epssm",
    },
    "stoch": {"integer": "nens", "integer, dimension(max_domains)": "skebs sppt spp_pbl"},
    "fdda": {"integer, dimension(max_domains)": "grid_fdda grid_sfdda", "real, dimension(max_domains)": "guv"},
    "bdy_control": {"integer": "spec_bdy_width", "logical, dimension(max_domains)": "specified"},
}
EXPERIMENT = {
    "period": "2020-09-01T00/2020-09-01T04",
    "domains": [{"centre": {"lat": 0, "lon": 0}, "dx": "30 km", "cells": [24, 24]}, {"dx": "10 km", "cells": [24, 24]}],
    "physics": {"suite": "tropical"},
    "experiments": {"control": [], "warm": [{"add": {"field": "sst", "amount": "2 K"}}]},
}
NO_NEST = EXPERIMENT["domains"][:1]  # half the work, for tests in which the nest plays no part
# The sea is half of the domain, and after 4 h the air above has closed 1 - 0.9**4 of its gap of 2 K.
WARMING = 0.5 * 2 * (1 - 0.9**4)


def compiled(**changes):
    """The bundle of `plan`, for the forcing in the folder `data`."""
    Path("plan.yaml").write_text(plan(**changes))
    return compile_plan(Path("plan.yaml"), BUNDLE, [Path("data")])


def answered(**changes):
    simulate(compiled(**changes))
    return run_here(BUNDLE)


def change(findings, experiment, domain="d01", member="0"):
    """An experiment's `temperature` minus the control's."""
    treated, control = (
        pick(findings, "temperature", experiment=name, domain=domain, member=member) for name in (experiment, "control")
    )
    return treated["value"] - control["value"]


def plan(**changes):
    """A plan whose finding `temperature` is each run's last mean 2 m temperature. None removes a key."""
    entries = (
        f"      {key}: {json.dumps(value)}\n" for key, value in (EXPERIMENT | changes).items() if value is not None
    )
    steps = "steps:\n  temperature: [from: runs, getvar: {name: T2}, area_mean, snapshot: {time: last}]\n"
    return f"format: 1\nquestion: A test\ndata:\n  runs:\n    wrf:\n{''.join(entries)}{steps}findings: [temperature]\n"


def install(folder):
    """Returns the environment variables that name the installation."""
    wrf, wps, geog = (Path(folder).absolute() / name for name in ("WRF", "WPS", "geog"))
    rows = [
        f" | 0 | {'*' if kind == 100 else levels[0][0]} | {levels[0][1] if kind == 106 else ''} | {name} | | "
        f"| {discipline} | {category} | {parameter} | {kind} |"
        for name, discipline, category, parameter, kind, levels in FIELDS
    ]
    entries = [
        (g, kind, name) for g, kinds in ENTRIES.items() for kind, names in kinds.items() for name in names.split()
    ]
    files = {
        wps / "geogrid/GEOGRID.TBL": "=====\nname = HGT_M\n  rel_path = default:terrain/\n=====\n",
        wps / "metgrid/METGRID.TBL": "stand-in",
        wps / "ungrib/Variable_Tables/Vtable.GFS": "\n".join(rows),
        wps / "ungrib/Variable_Tables/Vtable.ECMWF": " 130 | 100 | * | | TT | K | Temperature |",
        geog / "terrain/index": "stand-in",
        wrf / "inc/namelist_statements.inc": "".join(f"NAMELIST /{group}/ {name}\n" for group, _, name in entries),
        wrf / "inc/namelist_defines.inc": "".join(f"{kind} :: {name}\n" for _, kind, name in entries),
        **{wrf / "run" / name: "stand-in" for name in "VEGPARM.TBL RRTMG_LW_DATA RRTMG_SW_DATA namelist.input".split()},
    }
    for name in ("geogrid", "ungrib", "metgrid", "real", "wrf"):
        command = shlex.join([sys.executable, "-P", standin_programs.__file__, name, str(wrf.parent / "calls")])
        script = (
            f"#!/bin/sh\n# A STAND-IN for {name}.exe. Like an MPI build, it writes rsl.error.0000.\nexec {command}\n"
        )
        files[(wrf / "main" if name in ("real", "wrf") else wps) / f"{name}.exe"] = script
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755 if path.suffix == ".exe" else 0o644)
    return {"WRF_DIR": str(wrf), "WPS_DIR": str(wps), "WPS_GEOG": str(geog)}


def calls(folder, program="wrf"):
    """The folders in which a program was started, in order."""
    lines = Path(folder, "calls").read_text().splitlines() if Path(folder, "calls").exists() else []
    return [Path(line.partition(" ")[2]) for line in lines if line.startswith(f"{program} ")]


def write_forcing(folder, hours=(0, 3, 6), fields=FIELDS, value=1.0):
    """GRIB2 as from NCEP, from 10°S to 10°N and across Greenwich from 10°W to 10°E."""
    import eccodes

    Path(folder).mkdir(parents=True, exist_ok=True)
    handle = eccodes.codes_grib_new_from_samples("GRIB2")
    grid = {"Ni": 21, "Nj": 3, "iDirectionIncrementInDegrees": 1, "jDirectionIncrementInDegrees": 10}
    for end, lat, lon in (("First", 10, 350), ("Last", -10, 10)):
        grid |= {f"latitudeOf{end}GridPointInDegrees": lat, f"longitudeOf{end}GridPointInDegrees": lon}
    eccodes.codes_set_key_vals(handle, {"centre": 7, **grid})
    eccodes.codes_set_values(handle, [value] * 63)
    for moment in (datetime(2020, 9, 1) + timedelta(hours=hour) for hour in hours):
        with Path(folder, f"gfs.{moment:%d%H}.f000").open("wb") as file:
            for _, discipline, category, parameter, kind, levels in fields:
                for level in levels:
                    keys = {
                        "dataDate": int(f"{moment:%Y%m%d}"),
                        "dataTime": 100 * moment.hour,
                        "discipline": discipline,
                    }
                    keys |= {"parameterCategory": category, "parameterNumber": parameter}
                    for which, depth in zip(("First", "Second"), (*level, 0), strict=False):
                        keys[f"typeOf{which}FixedSurface"] = kind
                        keys[f"scaleFactorOf{which}FixedSurface"] = 2 * (kind == 106)
                        keys[f"scaledValueOf{which}FixedSurface"] = depth
                    for key, number in keys.items():
                        eccodes.codes_set_long(handle, key, number)
                    eccodes.codes_write(handle, file)
    eccodes.codes_release(handle)
    return Path(folder)


def simulate(bundle, ranks=1):
    """Run every WRF job of a bundle in order, and the stand-ins too, without Snakemake or a new process."""
    config = read_config(bundle)

    def start(installation, command, folder, output, threads):
        with chdir(folder):
            return standin_programs.main(Path(command[-1]).stem, installation.wrf_dir.parent / "calls")

    def run(rule, folder, part, **inputs):
        done = Path(folder, part, "done.json")
        done.unlink(missing_ok=True)
        getattr(stages, rule)(
            SimpleNamespace(
                input=Named(inputs),
                output=Named(done=str(done)),
                log=[f"logs/{rule}/{Path(folder).name}/{part}.log"],
                config=config,
                resources={"tasks": ranks},
                threads=ranks,
            )
        )
        return str(done)

    sources = read_manifest(bundle)["sources"].values()
    with chdir(bundle), mock.patch.object(Installation, "start", start):
        for folder, job in (entry for source in sources for entry in source["details"].get("wrf_jobs", {}).items()):
            stage = folder.split("/")[1]
            if stage == "runs":
                earlier = [run("perturb", folder, "inputs", earlier=job["earlier"])]
                for number in range(1, job["segments"] + 1):
                    earlier[1:] = [run("wrf", folder, f"{number:03}", earlier=earlier, tables=job["tables"])]
            else:
                grib = [Path(config["data"][root], path) for root, path in job.get("grib", ())]
                rule = {"air": "change_air", "tables": "wrf_tables", "compare": "compare_members"}.get(stage, stage)
                run(rule, folder, "run", earlier=job["earlier"], grib=grib, steps=job.get("steps", []))


def use_standins(folder, monkeypatch):
    """Install the stand-ins in `folder`, and write their forcing to `data`."""
    for name, path in install(folder).items():
        monkeypatch.setenv(name, path)
    write_forcing("data")
    return Path(folder)
