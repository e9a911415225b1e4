"""Every real dataset is listed, and its mean agrees with a calculation that uses netCDF4, pandas and NumPy alone."""

import calendar
import json

import netCDF4
import numpy as np
import pandas as pd
import pytest

from earthmake.catalog import Catalog
from earthmake.cli import main
from earthmake.plan import check_plan
from earthmake.runtime.io.readers import netcdf
from support import ops
from support.quick import findings_of, pick

FOLDERS = "cloud-radiative-effect cmip6 cmip6-grids cmip6-ng damip observations scenarios sensitivity sst-climatology"


def test_every_file_is_listed(shared, capsys):
    folders = [shared / name for name in [*FOLDERS.split(), "series"]]
    catalog = Catalog.scan(folders)
    assert {catalog.locate(record) for record in catalog.records} == {
        path for folder in folders for path in folder.rglob("*") if path.is_file()
    }
    assert main(["data", "--data", str(shared / "series"), "--data", str(shared / "observations"), "--json"]) == 0
    listed = {(row["dataset"], row["variable"]): row for row in json.loads(capsys.readouterr().out)}
    assert listed["GISTEMP", "tas"]["period"] == "1880-01/2021-04"
    assert listed["RAPID", "amoc"]["period"].startswith("2004-04-02")
    assert (listed["sst_nino3", "nino3"]["frequency"], listed["sst_nino3", "nino3"]["period"]) == ("undated", "")
    assert listed["GPCP", "pr"]["period"] == ""
    assert {("ERA-Interim", "tas"), ("HadISST", "tos"), ("UHH-osisaf", "siarean")} <= set(listed)


def test_wrf_files_are_neither_data_nor_damaged(shared):
    catalog = Catalog.scan([shared / "wrf"])
    assert (catalog.records, catalog.unreadable) == ([], [])
    assert len(catalog.others["wrf_output"]) == 5


def plain_weights(file, variable, areas):
    """Cell areas by the simplest route that a file allows, shaped to broadcast against its variable."""
    names = {name.lower()[:3]: name for name in file.variables if name in ("lat", "lon", "latitude", "longitude")}
    if "areacello" in file.variables:
        return file["areacello"][:].filled(0)
    if "lat" not in names or not file[names["lat"]].ndim:
        return 1.0
    if areas:
        with netCDF4.Dataset(areas[0]) as other:
            return other["areacella"][:]
    lat, lon = file[names["lat"]], file[names.get("lon", names["lat"])]
    if lat.ndim == 1 and (lat is lon or lat.dimensions != lon.dimensions):
        centres = lat[:].astype(float)
        edges = np.interp(
            np.arange(-0.5, len(centres)),
            range(-1, len(centres) + 1),
            np.pad(centres, 1, "reflect", reflect_type="odd"),
        )
        bounds = file[lat.bounds][:] if getattr(lat, "bounds", "") in file.variables else np.c_[edges[:-1], edges[1:]]
        band = np.abs(np.diff(np.sin(np.radians(np.clip(bounds.astype(float), -90, 90)))))
        return band[:, 0] if lat is lon else band
    if lat.ndim == 2 and getattr(lat, "bounds", "") not in file.variables:  # the Jacobian of the coordinates
        (lat_j, lat_i), lons = np.gradient(lat[:]), np.asarray(lon[:])
        lon_j, lon_i = (np.gradient(np.unwrap(lons, period=360, axis=axis), axis=axis) for axis in (0, 1))
        return np.abs(lat_j * lon_i - lat_i * lon_j) * np.cos(np.radians(lat[:]))
    return None


def plain_mean(path, name, areas, filler=np.nan):
    """The area mean of the last time step that has data, in the file's units."""
    with netCDF4.Dataset(path) as file:
        variable = file[name]
        values = np.ma.masked_invalid(np.ma.masked_equal(variable[:].astype(float), filler))
        if "time" in variable.dimensions:
            values = values[np.flatnonzero(values.reshape(len(values), -1).count(axis=1))[-1]]
        weights = plain_weights(file, variable, areas)
        if weights is None:
            return None, variable.units
        return np.ma.average(values, weights=np.broadcast_to(weights, np.shape(values))), getattr(
            variable, "units", "K"
        )


# `cdo fldmean` of the last step (CDO 2.5), for the grids whose areas need their corners.
BY_CDO = {"ACCESS-ESM1-5": 19.65503, "CESM2-FV2": 19.04509, "CNRM-CM6-1": 18.54301, "ICON-ESM-LR": 284.37490}
# CDO counts CNRM's repeated columns twice, and areas with no corners are an estimate on both sides.
ROUGH = {"CNRM-CM6-1": 1e-3, "FGOALS-f3-L": 2e-3, "IITM-ESM": 2e-3}
# The value that a file holds all year in cells of land.
OVER_LAND = {("sst-climatology", "E3SM-1-0"): 1.0, ("sst-climatology", "INM-CM4-8"): 0.0}


@pytest.mark.parametrize("folder", FOLDERS.split())
def test_a_mean_of_each_gridded_dataset(shared, folder):
    catalog = Catalog.scan([shared / folder])
    each = {
        (r.first.dataset, r.first.variable, r.first.frequency): r for r in catalog.runs if r.first.frequency != "fx"
    }
    for (dataset, variable, frequency), run in each.items():
        first = run.first
        query = {"variable": variable, "dataset": dataset, "frequency": frequency}
        query |= {"experiment": first.experiment, "member": first.member} if first.experiment else {}
        plan = {"format": 1, "question": "Mean", "data": {"x": query}, "findings": ["mean"]}
        checked = check_plan(json.dumps(plan | {"steps": {"mean": [{"from": "x"}, "area_mean"]}}), catalog)
        (item,) = checked.sources["x"].items
        files = {role: [catalog.roots[root] / path for root, path in paths] for role, paths in item.files.items()}
        data = netcdf.load(lazy=False, **files, **item.options)
        if along := next((dim for dim in ("time", "month") if dim in data.dims), None):
            data = data.dropna(along, how="all").isel({along: [-1]})
        filler = OVER_LAND.get((folder, dataset), np.nan)
        expected, units = plain_mean(files["paths"][-1], first.stored_as or variable, files.get("areas"), filler)
        expected = BY_CDO[dataset] if expected is None else expected
        if variable == "msftmz":  # over basins and depths too
            found = data.weighted(data["area"]).mean()
        else:
            found = ops.convert(ops.area_mean(data), to=units)
        assert found.item() == pytest.approx(expected, rel=ROUGH.get(dataset, 1e-4)), (dataset, variable)


def test_published_means(shared):
    plan = """
data:
  rapid: {variable: amoc, dataset: RAPID}
  ceres: {variable: [swcre, lwcre], dataset: CERES-EBAF}
  gpcp: {variable: pr, dataset: GPCP, dates: 1979/2009}
steps:
  transport: [from: rapid, time_mean]
  effect: [from: ceres, area_mean]
  rain: [from: gpcp, select: {period: 1979/2009}, area_mean, time_mean, convert: {to: mm/day}]
findings: [transport, effect, rain]
"""
    findings = findings_of(plan, shared / "observations", shared / "cloud-radiative-effect")
    # The mean of all steps is 17.04 Sv, but the record has one weak March too few. xarray's monthly means give 17.03.
    assert pick(findings, "transport")["value"] == pytest.approx(17.03, abs=0.005)
    assert pick(findings, "effect", variable="swcre")["value"] == pytest.approx(-45.6, abs=0.05)
    assert pick(findings, "effect", variable="lwcre")["value"] == pytest.approx(27.8, abs=0.05)
    assert pick(findings, "rain")["value"] == pytest.approx(2.68, abs=0.07)  # Adler et al. 2012


def test_a_mean_of_each_table(shared):
    plan = """
data:
  giss: {variable: tas, dataset: GISTEMP, period: 1981/2010}
  atlas: {variable: tas, dataset: MIROC6, experiment: ssp245, period: 2081/2100, pick: {region: MED}}
  amoc: {variable: amoc, experiment: hist-GHG, member: all, period: 1850/2014, pick: {lat: 26.5}}
  pythia: {variable: [nino34, nino12_anomaly], dataset: enso_data, period: 1982/2020}
  knmi: {variable: nino34, dataset: ERSSTv5, period: 1997}
  wavelet: {variable: nino3, dataset: sst_nino3, dates: 1871/1996, period: 1982}
  clouds: {variable: [ecs, dalpha_dT]}
steps:
  giss_mean: [from: giss, time_mean]
  atlas_mean: [from: atlas, time_mean, convert: {to: degC}]
  amoc_mean: [from: amoc, time_mean]
  pythia_mean: [from: pythia, time_mean]
  knmi_mean: [from: knmi, time_mean]
  wavelet_mean: [from: wavelet, annual_mean]
findings: [giss_mean, atlas_mean, amoc_mean, pythia_mean, knmi_mean, wavelet_mean, clouds]
"""
    series = shared / "series"
    findings = findings_of(plan, series)

    def check(name, values, years=None, **labels):
        days = years and [calendar.monthrange(year, month)[1] for year in years for month in range(1, 13)]
        assert pick(findings, name, **labels)["value"] == pytest.approx(
            np.average(np.ravel(values), weights=days), abs=1e-3
        )

    giss = pd.read_csv(series / "GLB.Ts+dSST.csv", skiprows=1, index_col=0, na_values="***")
    check("giss_mean", giss.loc[1981:2010].iloc[:, :12], range(1981, 2011))
    atlas = pd.read_csv(series / "CMIP6_MIROC6_ssp245_r1i1p1f1.csv", comment="#")
    check("atlas_mean", atlas["MED"][-240:], range(2081, 2101), member="r1i1p1f1")
    amoc = pd.read_csv(series / "damip_amoc_1000m_Sv.csv").query("experiment == 'hist-GHG' and lat == 26.5")
    assert len([f for f in findings if f["name"] == "amoc_mean" and f["units"] == "Sv"]) == len(amoc)
    for _, row in amoc.iterrows():
        check("amoc_mean", row["1850":"2014"].astype(float), dataset=row["model"], member=str(row["member_index"]))
    pythia = pd.read_csv(series / "enso_data.csv")[: 39 * 12]
    check("pythia_mean", pythia["Nino34"], range(1982, 2021), variable="nino34")
    check("pythia_mean", pythia["Nino12anom"], range(1982, 2021), variable="nino12_anomaly")
    check("knmi_mean", np.loadtxt(series / "nino34_ersstv5.txt")[(1997 - 1854) * 12 :][:12, 1], [1997])
    seasons = np.loadtxt(series / "sst_nino3.dat").reshape(-1, 4)[1982 - 1871]
    check("wavelet_mean", np.average(seasons, weights=[90, 91, 92, 92]))
    for _, row in pd.read_csv(series / "low_cloud_constraint.csv").iterrows():
        check("clouds", row["ecs_K"], dataset=row["model"], variable="ecs")
        check("clouds", row["dalpha_dT_percent_per_K"], dataset=row["model"], variable="dalpha_dT")
    assert pick(findings, "clouds", dataset="model01", variable="dalpha_dT")["units"] == "%/K"
