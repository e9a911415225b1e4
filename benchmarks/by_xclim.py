"""Maps of daily maxima as a user of xclim and Dask would write them: python by_xclim.py MAP FOLDER OUTPUT."""

import sys
from pathlib import Path

import xarray as xr
from xclim.core.calendar import percentile_doy
from xclim.indices import tx90p
from xclim.indices.stats import frequency_analysis


def warm_days(tasmax: xr.DataArray, last_of_baseline: str, bootstrap: bool) -> xr.DataArray:
    percentiles = percentile_doy(tasmax.sel(time=slice(None, last_of_baseline)), per=90)
    return tx90p(tasmax, percentiles, bootstrap=bootstrap).squeeze("percentiles")


def main(name: str, folder: str, output: str) -> None:
    # A chunk for each file. By default there would be one for each day, which is far slower.
    files = sorted(Path(folder).glob("*.nc"))
    record = xr.open_mfdataset(files, chunks={"time": -1}, data_vars="minimal", compat="override", coords="minimal")
    tasmax = record["tasmax"]
    if name == "return_level":
        result = frequency_analysis(tasmax, mode="max", t=20, dist="genextreme", freq="YS")
    else:
        result = warm_days(tasmax, "2004", bootstrap=name == "bootstrapped")
    result.drop_attrs().to_dataset(name="result").to_netcdf(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
