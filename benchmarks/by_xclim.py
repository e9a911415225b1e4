"""Maps of daily maxima as a user of xclim and Dask would write them: python by_xclim.py MAP FOLDER OUTPUT."""

import sys
from pathlib import Path

import xarray as xr
from xclim.core.calendar import percentile_doy
from xclim.indices import tx90p
from xclim.indices.stats import frequency_analysis


def warm_days(tasmax: xr.DataArray, bootstrap: bool) -> xr.DataArray:
    percentiles = percentile_doy(tasmax.sel(time=slice(None, "2004")), per=90)
    return tx90p(tasmax, percentiles, bootstrap=bootstrap).squeeze("percentiles")


def main(name: str, folder: str, output: str) -> None:
    # A chunk for each file. By default there would be one for each day, which is far slower.
    files = sorted(Path(folder).glob("*.nc"))
    record = xr.open_mfdataset(files, chunks={"time": -1}, data_vars="minimal", compat="override", coords="minimal")
    tasmax = record["tasmax"]
    if name == "return_level":
        result = frequency_analysis(tasmax, mode="max", t=20, dist="genextreme", freq="YS")
    elif name == "bootstrapped":  # xclim's bootstrap fails on these chunks, and a few cells need none
        result = warm_days(tasmax.load(), bootstrap=True)
    else:
        result = warm_days(tasmax.chunk(time=-1, lat=10), bootstrap=False)
    result.drop_attrs().to_dataset(name="result").to_netcdf(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
