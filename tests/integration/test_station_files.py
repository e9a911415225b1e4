"""Real station files, against the answers that come with them."""

import pytest

from support.quick import findings_of, pick

STATIONS = """
data:
  phoenix_heat: {variable: tasmax, station: phoenix}
  phoenix_rain: {variable: pr, station: USW00023183, period: 1981/2010}
  san_diego: {variable: tasmax, station: USW00023188}
  norway: {variable: tas, dataset: ISD}
  falun: {variable: tasmin, station: Falun, period: "1964"}
  william_head: {variable: tasmin, station: William Head, period: "1990"}
steps:
  phoenix_record: [from: phoenix_heat, time_max, convert: {to: degC}]
  phoenix_total: [from: phoenix_rain, time_mean, convert: {to: mm/yr}]
  san_diego_record: [from: san_diego, time_max, convert: {to: degC}]
  lowest_reading: [from: norway, time_min, convert: {to: degC}]
  falun_frost: [from: falun, extreme_index: {name: FD}, time_mean]
  william_head_frost: [from: william_head, extreme_index: {name: FD}, time_mean]
findings: [phoenix_record, phoenix_total, san_diego_record, lowest_reading, falun_frost, william_head_frost]
"""


def test_means_and_records_of_stations(shared):
    found = findings_of(STATIONS, shared / "stations")
    for name, value, time in [
        ("phoenix_record", 50.0, "1990-06-26"),
        ("san_diego_record", 43.9, "1963-09-26"),
        ("lowest_reading", -19.0, "1986-12-21"),
    ]:
        assert (pick(found, name)["value"], pick(found, name)["at_time"][:10]) == (pytest.approx(value), time)
    assert pick(found, "falun_frost", station="FALUN, SWEDEN")["value"] == 187
    assert pick(found, "william_head_frost")["value"] == 16  # as climdex.pcic gives
    assert pick(found, "phoenix_total")["value"] == pytest.approx(203.5, abs=0.1)


def test_places_in_netcdf(shared):
    plan = """
data:
  model: {variable: tasmax, dataset: CanESM2, station: vancouver, period: 1981/2010}
  observed: {variable: tasmax, dataset: ahccd, station: all, period: 1981/2010}
steps:
  seen: [from: observed, time_mean]
  bias: [from: model, time_mean, subtract: {other: seen, match: [station]}]
findings: [bias, seen]
"""
    found = findings_of(plan, *(shared / "daily" / name for name in ("CanESM2_1950-2100.nc", "ahccd_1950-2013.nc")))
    assert pick(found, "bias", station="Vancouver")["value"] == pytest.approx(2.03, abs=0.005)
    assert [each["labels"]["station"] for each in found if each["name"] == "seen"] == ["Vancouver", "Kugluktuk", "Amos"]
