"""A changed forcing against the hypsometric equation and Clausius-Clapeyron, on an isothermal column."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest

from earthmake.wrf.runtime.simulation.air import change_file

TEMPERATURE, SEA_LEVEL, GROUND = 280.0, 101_000.0, 2000.0
SCALE_HEIGHT = 287 * TEMPERATURE / 9.81
LEVELS = np.arange(100_000, 9_999, -2500.0)
PATH = Path("met_em.nc")


def write(humidity="RH", amount=50.0, levels=LEVELS, flags=("SLP", "PSFC")):
    """One column, on a plateau."""
    pressure = np.append(SEA_LEVEL * np.exp(-GROUND / SCALE_HEIGHT), levels)
    fields = {"PRES": pressure, "GHT": SCALE_HEIGHT * np.log(SEA_LEVEL / pressure), "TT": 0 * pressure + TEMPERATURE}
    fields |= {"RH": 0 * pressure + 50, humidity: 0 * pressure + amount, "PMSL": SEA_LEVEL, "PSFC": pressure[0]}
    with netCDF4.Dataset(PATH, "w") as file:
        file.setncatts({f"FLAG_{flag}": 1 for flag in flags})
        for dim, size in {"Time": 1, "level": len(pressure), "y": 1, "x": 1}.items():
            file.createDimension(dim, size)
        for name, values in fields.items():
            variable = file.createVariable(name, "f4", ("Time", *["level"] * np.ndim(values), "y", "x"))
            variable[:] = np.reshape(values, variable.shape)
    return read()


def read():
    with netCDF4.Dataset(PATH) as file:
        return {name: np.array(variable[:], float).squeeze() for name, variable in file.variables.items()}


def theta(amount=2.0, holding="mixing_ratio"):
    return {"how": "add", "field": "theta", "amount": amount, "holding": holding}


def vapour(factor):
    return {"how": "scale", "field": "water_vapour", "amount": factor}


@pytest.mark.parametrize("levels", [LEVELS, LEVELS[::-1]])
def test_levels_rise_with_the_warming_below_them_and_sea_level_pressure_stays(levels):
    before = write(amount=0.0, levels=levels)
    change_file(PATH, [theta()])
    after = read()
    exner = (before["PRES"] / 1e5) ** (2 / 7)
    assert after["TT"] - before["TT"] == pytest.approx(2 * exner, abs=1e-4)
    rise = 1004.5 * 2 / 9.81 * ((SEA_LEVEL / 1e5) ** (2 / 7) - exner)  # dz = -cp theta d(exner) / g
    assert (after["GHT"] - before["GHT"])[1:] == pytest.approx(rise[1:], abs=0.05)
    assert (after["PMSL"], after["GHT"][0]) == (SEA_LEVEL, GROUND)
    density = before["PSFC"] / (287 * TEMPERATURE)
    assert after["PSFC"] - before["PSFC"] == pytest.approx(density * 9.81 * rise[0], rel=0.02)
    assert after["PRES"][0] == after["PSFC"]


def test_either_humidity_is_held():
    ratio = 1137.9 / 991.9  # saturation at 282 K over that at 280 K (Wexler 1976)
    write()
    change_file(PATH, [theta()])
    assert read()["RH"][1] == pytest.approx(50 / ratio, rel=0.002)
    write()
    change_file(PATH, [theta(holding="relative_humidity")])
    assert read()["RH"] == pytest.approx(50)
    write("SPECHUMD", 0.003, flags=("SLP", "SH"))
    change_file(PATH, [theta()])
    assert read()["SPECHUMD"] == pytest.approx(0.003)
    write("SPECHUMD", 0.003, flags=("SLP", "SH"))
    change_file(PATH, [theta(holding="relative_humidity")])
    assert read()["SPECHUMD"][1] == pytest.approx(0.003 * ratio, rel=0.002)


def test_water_vapour_stops_at_saturation_and_the_share_is_told():
    write("QV", 0.002, flags=("PSFC", "QV"))
    assert change_file(PATH, [vapour(1.5)]) == 0
    assert read()["QV"] == pytest.approx(0.003)
    write(amount=90.0)
    assert change_file(PATH, [vapour(1.5)]) == 1
    assert read()["RH"] == pytest.approx(100)


def test_metgrids_codes_for_missing_values_stay():
    write(flags=("SLP",))
    with netCDF4.Dataset(PATH, "r+") as file:
        file["RH"][0, 0], file["PRES"][0, 0] = -1e30, 200100
    before = read()
    change_file(PATH, [theta()])
    after = read()
    assert (after["RH"][0], after["PRES"][0]) == (before["RH"][0], 200100)
    assert after["TT"][0] == pytest.approx(TEMPERATURE + 1.87, abs=0.01)  # at 790 hPa
    assert (after["GHT"][1:] > before["GHT"][1:]).all()


def climate(profile, land=1.0, **surface):
    write()
    with netCDF4.Dataset(PATH, "r+") as file:
        ground = {"LANDMASK": land, "SKINTEMP": 273, "SST": 273 * (1 - land), "ST000010": 275, "SOILTEMP": 280}
        for name, value in ground.items():
            file.createVariable(name, "f4", ("Time", "y", "x"))[:] = value
    before = read()
    change_file(PATH, [{"field": "climate", "holding": "relative_humidity", "air": profile, **surface}])
    return {name: values - before[name] for name, values in read().items()}


def test_a_warmer_climate_holds_relative_humidity_and_reaches_the_soil():
    by = climate([[1e5, 2.0]])
    assert by["TT"] == pytest.approx(2, abs=1e-4)
    assert by["RH"] == pytest.approx(0, abs=1e-4)
    assert [by[name] for name in ("SKINTEMP", "ST000010", "SOILTEMP", "SST")] == [2, 2, 2, 0]  # 0 is its fill value
    dry = 287 * 2 / 9.81 * np.log(SEA_LEVEL / LEVELS)
    assert by["GHT"][1:] == pytest.approx(dry, rel=0.2)  # the added vapour lifts them a little more
    assert (by["GHT"][1:] > dry).all()


def test_a_profile_is_linear_in_the_logarithm_of_pressure_and_the_sea_stays_liquid():
    by = climate([[20_000, -4.0], [80_000, -2.0]], land=0.0, sea=-3.0)
    at = dict(zip(LEVELS, by["TT"][1:], strict=True))
    assert [at[1e5], at[40_000], at[10_000]] == pytest.approx([-2, -3, -4], abs=1e-4)
    assert by["SST"] == pytest.approx(271.35 - 273, abs=1e-4)
