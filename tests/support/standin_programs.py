"""STAND-INS for geogrid, ungrib, metgrid, real.exe and wrf.exe. They simulate nothing, and only test the rules.

They keep the habits of the real programs that the rules must cope with: file names and lines of success, WPS's exit
status 0 after an error, level counts that must match, THM integrated and T ignored, TSK used and SST ignored,
and a random pattern that only `nens` changes.
The western half of each domain is land. The air's temperature closes a tenth of its gap to the surface's each hour.

STANDIN_LONGEST_STEP blows up a run with a longer step.
STANDIN_LAKE makes a lake of the northern half of the water.
STANDIN_WAIT names a file: a restarted wrf.exe waits while it exists.
"""

import os
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

import f90nml
import netCDF4
import numpy as np

METGRID_LEVELS, SOIL_LEVELS, LEVELS, MOIST = 4, 2, 3, 461.6 / 287.0
STATE = ("T", "THM", "QVAPOR", "TSK", "SST", "SMOIS", "SH2O", "TSLB", "LANDMASK", "XLAT", "XLONG", "HGT")
PRESSURES = np.array([100_000, 100_000, 50_000, 10_000])[:, None, None]  # of met_em, from the surface


class Stop(Exception):
    pass


def each(group, name, domain=0):
    return np.atleast_1d(group[name])[domain].item()


def stamp(moment):
    return f"{moment:%Y-%m-%d_%H:%M:%S}"


def need(*names):
    for name in names:
        if not Path(name).exists():
            raise Stop(f"Could not open {name}")


def forcing_times(share):
    start, end = (datetime.fromisoformat(each(share, name)) for name in ("start_date", "end_date"))
    step = timedelta(seconds=share["interval_seconds"])
    return [start + step * n for n in range((end - start) // step + 1)]


def write(path, frames, attributes):
    """`frames` holds the fields at each time."""
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts(attributes)
        rows, columns = next(iter(frames.values()))["TSK"].shape
        vertical = {"bottom_top": LEVELS, "num_metgrid_levels": METGRID_LEVELS}  # the latter serves PH too
        sizes = {"Time": None, "DateStrLen": 19, "south_north": rows, "west_east": columns}
        for dim, size in (sizes | vertical).items():
            file.createDimension(dim, size)
        file.createVariable("Times", "S1", ("Time", "DateStrLen"))
        for index, (moment, fields) in enumerate(frames.items()):
            file["Times"][index] = list(stamp(moment))
            for name, values in fields.items():
                if not index:
                    levels = [dim for dim, size in vertical.items() if values.shape[:-2] == (size,)]
                    file.createVariable(name, "f4", ("Time", *levels, "south_north", "west_east"))
                file[name][index] = values


def read(path, names=STATE):
    need(path)
    with netCDF4.Dataset(path) as file:
        return {name: np.array(file[name][0]) for name in names}


def places(rows, columns, dx):
    return np.meshgrid(*((np.arange(n) - (n - 1) / 2) * dx / 111_000 for n in (rows, columns)), indexing="ij")


def geogrid(wps):
    need("GEOGRID.TBL", Path(wps["geogrid"]["geog_data_path"], "terrain", "index"))
    for domain in range(wps["share"]["max_dom"]):
        grid, dx = wps["geogrid"], wps["geogrid"]["dx"] / 3**domain
        lat, lon = places(*(each(grid, name, domain) - 1 for name in ("e_sn", "e_we")), dx)
        fields = {"XLAT_M": lat, "XLONG_M": lon, "LANDMASK": 1.0 * (lon < 0), "HGT_M": (-100 * lon).clip(0)}
        fields |= dict.fromkeys(("MAPFAC_MX", "MAPFAC_MY", "TSK"), np.ones_like(lat))
        write(f"geo_em.d{domain + 1:02}.nc", {datetime(2000, 1, 1): fields}, {"DX": dx, "DY": dx, "MAP_PROJ": 3})


def ungrib(wps):
    need("Vtable", "GRIBFILE.AAA")
    for moment in forcing_times(wps["share"]):
        Path(f"{wps['ungrib']['prefix']}:{moment:%Y-%m-%d_%H}").write_text("stand-in")


def metgrid(wps):
    grid = {"NUM_METGRID_SOIL_LEVELS": SOIL_LEVELS, "NUM_LAND_CAT": 21}
    air = {"PRES": PRESSURES, "TT": 300 * (PRESSURES / 1e5) ** (2 / 7), "RH": 0 * PRESSURES + 50}
    air |= {"GHT": 7000 * np.log(1e5 / PRESSURES), "TSK": np.zeros((1, 1))}
    air |= {"SKINTEMP": np.full((1, 1), 300.0), "LANDMASK": np.zeros((1, 1))}
    for moment in forcing_times(wps["share"]):
        for domain in range(1, wps["share"]["max_dom"] + 1):
            need("METGRID.TBL", f"geo_em.d{domain:02}.nc", f"{wps['metgrid']['fg_name']}:{moment:%Y-%m-%d_%H}")
            write(f"met_em.d{domain:02}.{stamp(moment)}.nc", {moment: air}, grid)


def period(control):
    units = ("year", "month", "day", "hour", "minute", "second")
    return (datetime(*(each(control, f"{end}_{unit}") for unit in units)) for end in ("start", "end"))


def real(namelist):
    domains, (start, end) = namelist["domains"], period(namelist["time_control"])
    need(f"met_em.d01.{stamp(start)}.nc", f"met_em.d01.{stamp(end)}.nc")
    if (domains["num_metgrid_levels"], domains["num_metgrid_soil_levels"]) != (METGRID_LEVELS, SOIL_LEVELS):
        raise Stop("input_wrf.F: SIZE MISMATCH")
    for domain in range(domains["max_dom"]):
        rows, columns = (each(domains, name, domain) - 1 for name in ("e_sn", "e_we"))
        lat, lon = places(rows, columns, each(domains, "dx", domain))
        flat, deep = np.ones((rows, columns)), np.ones((LEVELS, rows, columns))
        fields = {"XLAT": lat, "XLONG": lon, "LANDMASK": 1.0 * (lon < 0), "TSK": 300 * flat, "SST": 300 * flat}
        met = read(f"met_em.d{domain + 1:02}.{stamp(start)}.nc", ["TT", "SKINTEMP"])
        theta, fields["TSK"] = met["TT"][0, 0, 0] * deep, met["SKINTEMP"] * flat
        fields |= {"T": theta - 300, "QVAPOR": 0.01 * deep, "THM": theta * (1 + MOIST * 0.01) - 300, "TSLB": 290 * deep}
        fields |= {
            "PHB": np.arange(LEVELS + 1)[:, None, None] * 1e4 * flat,
            "PH": np.zeros((LEVELS + 1, rows, columns)),
        }
        lakes = (lon > 0) & (lat > 0) & ("STANDIN_LAKE" in os.environ)
        fields |= {"PSFC": 1e5 * flat, "HGT": 0 * flat, "LAKEMASK": 1.0 * lakes, "P": 0 * deep, "PB": 1e5 * deep}
        fields |= dict.fromkeys(("SMOIS", "SH2O"), np.where(lon < 0, 0.3, 1.0) * deep)
        write(f"wrfinput_d{domain + 1:02}", {start: fields}, {"USE_THETA_M": 1, "ISLAKE": 21})
        if namelist["physics"].get("sst_update"):
            write(f"wrflowinp_d{domain + 1:02}", {start: fields, end: fields}, {})
    Path("wrfbdy_d01").write_text(f"{stamp(end)} {read(f'met_em.d01.{stamp(end)}.nc', ['TT', 'RH'])}")


def wrf(namelist):
    control, domains, physics = (namelist[group] for group in ("time_control", "domains", "physics"))
    (start, end), restarted = period(control), control.get("restart")
    need("wrfbdy_d01", "VEGPARM.TBL")
    if Path("wrfbdy_d01").read_text() < stamp(end):
        raise Stop("Ran out of valid boundary conditions in file wrfbdy_d01")
    if domains["time_step"] > float(os.environ.get("STANDIN_LONGEST_STEP", "inf")):
        raise Stop(f"d01 {stamp(start)} 12 points exceeded v_cfl = 2 in domain d01\nProgram received signal SIGSEGV")
    scheme = each(physics, "mp_physics") if "mp_physics" in physics else 0
    if scheme == 8 and not Path("freezeH2O.dat").exists():
        Path("freezeH2O.dat").write_text("stand-in")
    while restarted and Path(os.environ.get("STANDIN_WAIT", "absent")).exists():
        Path("waiting").touch()
        time.sleep(0.2)
    stochastic = namelist.get("stoch", {})
    pattern = stochastic.get("nens", 1) if stochastic.get("skebs") else 0
    for domain in range(domains["max_dom"]):
        name, dx = f"d{domain + 1:02}", each(domains, "dx", domain)
        if (
            min(
                each(domains, "e_we", domain) // domains["nproc_x"], each(domains, "e_sn", domain) // domains["nproc_y"]
            )
            < 10
        ):
            raise Stop("Reduce the MPI rank count, or redistribute the tasks.")
        state = read(f"wrfrst_{name}_{stamp(start)}" if restarted else f"wrfinput_{name}")
        every, frames = timedelta(minutes=each(control, "history_interval", domain)), {}
        for step in range((end - start) // every + 1):
            theta = (state["THM"] + 300) / (1 + MOIST * state["QVAPOR"])
            if step:
                if physics.get("sst_update"):
                    state["TSK"] = np.where(state["LANDMASK"] > 0, state["TSK"], read(f"wrflowinp_{name}")["SST"])
                surface = state["TSK"] + 10 * (0.3 - state["SMOIS"][0]) * state["LANDMASK"] + (scheme == 8) + pattern
                theta = surface + (theta - surface) * 0.9 ** (every / timedelta(hours=1))
            state |= {"T": theta - 300, "THM": (theta * (1 + MOIST * state["QVAPOR"]) - 300).astype("f4")}
            if step or not restarted:
                frames[start + step * every] = state | {"T2": theta[0], "MAPFAC_M": np.ones_like(theta[0])}
        header = {"TITLE": "OUTPUT FROM WRF STAND-IN", "DX": dx, "DY": dx, "MAP_PROJ": 3, "GRID_ID": domain + 1}
        if frames:
            write(f"wrfout_{name}_{stamp(min(frames))}", frames, header)
        if start + timedelta(minutes=control.get("restart_interval", 10**6)) == end:
            write(f"wrfrst_{name}_{stamp(end)}", {end: state}, {})


def main(program, calls):
    """Run in the current folder, and add a line to the file `calls`."""
    if int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ.get("SLURM_PROCID") or 0):
        return 0
    with Path(calls).open("a") as file:
        file.write(f"{program} {Path.cwd()}\n")
    of_wps = program not in ("real", "wrf")
    log = Path(f"{program}.log" if of_wps else "rsl.error.0000")
    try:
        globals()[program](f90nml.read("namelist.wps" if of_wps else "namelist.input"))
    except Stop as cause:
        log.write_text(f"ERROR: {cause}\n" if of_wps else f"FATAL CALLED FROM FILE: stand-in\n{cause}\n")
        return 0 if of_wps else 1
    log.write_text(f"Successful completion of {program}\n" if of_wps else f"{program}: SUCCESS COMPLETE\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
