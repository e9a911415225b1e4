"""Files as CORDEX and CMIP7 lay them out."""

import numpy as np
import pyproj

from .files import field, months, write

ROTATED = {
    "grid_mapping_name": "rotated_latitude_longitude",
    "grid_north_pole_latitude": 39.25,
    "grid_north_pole_longitude": -162.0,
}
LAMBERT = {
    "grid_mapping_name": "lambert_conformal_conic",
    "standard_parallel": 49.5,
    "longitude_of_central_meridian": 10.5,
    "latitude_of_projection_origin": 49.5,
    "earth_radius": 6371229.0,
}


def regional_grid(mapping):
    """The variables of a grid over Europe."""
    crs = pyproj.CRS.from_cf(mapping)
    is_rotated = mapping is ROTATED
    to_degrees = pyproj.Transformer.from_crs(crs, crs.source_crs if is_rotated else crs.geodetic_crs, always_xy=True)
    y, x = np.arange(-5.0, 6), np.arange(-20.0, 21, 2)
    names = (
        ("grid_latitude", "grid_longitude") if is_rotated else ("projection_y_coordinate", "projection_x_coordinate")
    )
    scale, units = (1, "degrees") if is_rotated else (100, "km")
    lon, lat = to_degrees.transform(*np.meshgrid(x, y) * np.array(1 if is_rotated else 1e5))
    return {
        "y": ("y", y * scale, {"standard_name": names[0], "units": units}),
        "x": ("x", x * scale, {"standard_name": names[1], "units": units}),
        "lat": ("y x", lat, {"units": "degrees_north"}),
        "lon": ("y x", lon, {"units": "degrees_east"}),
        "crs": ("", 0, mapping),
    }


def cordex(variable, values, described, driver="GCM-A", model="INST-RCM1", member="r1i1p1", mapping=ROTATED):
    """A year of a run under RCP8.5."""
    grid = regional_grid(mapping)
    described = described | {"grid_mapping": "crs", "coordinates": "lat lon"}
    stored = ("time y x", np.broadcast_to(values, (12, *grid["lat"][1].shape)), described)
    name = f"{variable}_EUR-44_{driver}_rcp85_{member}_{model}_v1_mon_205001-205012.nc"
    return write(name, grid | {"time": months(2050, 2050), variable: stored})


def cmip7(variable, suffix, values, experiment="historical", years=(2000, 2000), model="A"):
    """A run's file in the folders of the DRS."""
    attrs = {"source_id": model, "experiment_id": experiment, "variant_label": "r1i1p1f1", "variable_id": variable}
    folder = f"MIP-DRS7/CMIP7/CMIP/INST/{model}/{experiment}/r1i1p1f1/glb/mon/{variable}/{suffix}/g101/v20260101"
    name = f"{variable}_{suffix}_mon_glb_g101_{model}_{experiment}_r1i1p1f1_{years[0]}01-{years[1]}12.nc"
    attrs |= {"branding_suffix": suffix, "mip_era": "CMIP7", "region": "glb", "grid_label": "g101"}
    return field(f"{folder}/{name}", variable, values, {"units": "K"}, months(*years), attrs)
