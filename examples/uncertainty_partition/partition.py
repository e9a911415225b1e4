"""The partition of projection uncertainty by Hawkins and Sutton (2009, doi:10.1175/2009BAMS2607.1)."""

import matplotlib.pyplot as plt
import xarray as xr

COLOURS = {"Model": "#0072B2", "Scenario": "#009E73", "Internal variability": "#E69F00"}


def hawkins_sutton(tas):
    """Split the variance of decadal means, with a fourth-order polynomial as each run's forced response."""
    tas = tas.assign_coords(year=tas.time.dt.year).swap_dims(time="year").drop_vars(["time", "days"])
    tas = tas.mean("member")  # each model has one, though not the same one
    forced = xr.polyval(tas.year, tas.polyfit("year", 4).polyfit_coefficients)
    noise = (tas - forced).rolling(year=10, center=True).mean()
    warming = (forced - forced.sel(year=slice(1995, 2014)).mean("year")).sel(year=slice(2015, None))

    sources = {
        "Model": warming.var("dataset").mean("experiment"),
        "Scenario": warming.mean("dataset").var("experiment"),
        "Internal variability": noise.var(["experiment", "year"]).mean("dataset"),
    }
    variance = xr.Dataset(sources).to_dataarray("source")
    share = 100 * variance / variance.sum("source")
    return {
        "variance": variance.assign_attrs(units="K2", difference=True),
        "share": share.assign_attrs(units="%", long_name="share of the variance"),
    }


def stacked(share):
    """Stack the shares against time."""
    figure, ax = plt.subplots(layout="constrained")
    years = share.time.dt.year
    ax.stackplot(years, share.sel(source=list(COLOURS)), labels=COLOURS, colors=COLOURS.values())
    ax.set(xlim=(years[0], years[-1]), ylim=(0, 100), xlabel="Year", ylabel="Share of the variance (%)")
    figure.legend(loc="outside lower center", ncols=3)
    return figure
