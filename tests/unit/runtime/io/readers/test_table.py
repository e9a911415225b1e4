"""Text tables: each way of saving one gives the values of the clean file, or a message that names the cause."""

import calendar
import re
from pathlib import Path

import numpy as np
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from earthmake.runtime.io.readers.tables import series as table_series
from support.files import read
from support.quick import findings_of, pick

MONTHS = [(year, month) for year in (2000, 2001, 2002) for month in range(1, 13)]
VALUES = [round(1.5 * np.sin(step), 2) for step in range(36)]
ROWS = [(year, month, value) for (year, month), value in zip(MONTHS, VALUES, strict=True)]
ABBREVIATIONS = list(calendar.month_abbr)[1:]


def long(header, row):
    return (
        "\n".join(
            [
                *filter(None, [header]),
                *(row.format(y=y, m=m, v=v, b=ABBREVIATIONS[m - 1], d=y + (m - 1) / 12) for y, m, v in ROWS),
            ]
        )
        + "\n"
    )


def wide(header, separator=","):
    rows = (separator.join(map(str, [2000 + n, *VALUES[12 * n : 12 * n + 12]])) for n in range(3))
    return "\n".join([*filter(None, [separator.join(map(str, header))]), *rows]) + "\n"


def german(text):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";"))


CLEAN = long("date,nao", "{y}-{m:02},{v}")
FORMS = {
    "clean": CLEAN,
    "year and month": long("Year,Month,NAO", "{y},{m},{v}"),
    "month names": long("YEAR\tMONTH\tNAO", "{y}\t{b}\t{v}"),
    "whitespace with no header": long("", "  {y}  {m:2}  {v:6.2f}"),
    "a header in a comment": long("# made by hand\n# year month nao", "{y} {m} {v}"),
    "decimal years": long("", " {d:.4f} {v}"),
    "decimal years with commas": long("", " {d:.4f} {v}").replace(".", ","),
    "dates as numbers": long("date nao", "{y}{m:02} {v}"),
    "day first": long("date,nao", "01/{m:02}/{y},{v}"),
    "month first": long("date,nao", "{m}/1/{y},{v}"),
    "dotted dates": long("Datum;nao", "15.{m:02}.{y};{v}"),
    "spelt dates": long("date,nao", "{b} {y},{v}"),
    "times of day": long("time,nao", "{y}-{m:02}-16 12:00:00,{v}"),
    "days, some with a time": long("time,nao", "{y}-{m:02}-16,{v}").replace("2001-03-16", "2001-03-16 00:00"),
    "times in UTC between blanks": long("nao time", "{v} {y}-{m:02}-16T12:00:00Z"),
    "quoted decimal commas": re.sub(r",(.*)\.(.*)", r',"\1,\2"', CLEAN),
    "semicolons and decimal commas": german(CLEAN),
    "a title": "NAO index, 2000 to 2002\nExported 2024-01-05,\n\n" + CLEAN,
    "a footer": CLEAN + "\nMean,0.1\nSource: CPC, 2024\n",
    "comments and empty rows": "# Note\n" + CLEAN.replace("\n2001", "\n,\n\n# a remark\n2001"),
    "a byte-order mark and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("# Açores\n" + CLEAN).encode("cp1252"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "newest first": "\n".join(["date,nao", *CLEAN.split()[:0:-1]]),
    "a flag": long("date,nao,flag", "{y}-{m:02},{v},ok"),
    "a flag that is once a number": long("date,nao,flag", "{y}-{m:02},{v},ok").replace("ok", "1", 1),
    "a row of units": long("date,nao\n,-", "{y}-{m:02},{v}"),
    "a remark of two lines": long("date,nao,remark", '{y}-{m:02},{v},"see\nnotes"'),
    "a station and its total": long("station,date,nao", "Lisbon,{y}-{m:02},{v}").replace("Lisbon", "LISBON", 1)
    + "Total,,9\n",
    "row numbers": "\n".join(f"{n - 1 if n else ''},{line}" for n, line in enumerate(CLEAN.split())),
    "one variable a row": long("date,variable,value", "{y}-{m:02},nao,{v}"),
    "years by months": wide(["Year", *ABBREVIATIONS]),
    "years by months in capitals": german(wide(["YEAR", *map(str.upper, ABBREVIATIONS)])),
    "years by numbered months": wide(["year", *range(1, 13)]),
    "years by months with no header": wide([], "  "),
    "NOAA PSL": " 2000 2003\n" + wide([], " ") + "2003" + " -99.99" * 12 + "\n  -99.99\n NAO from CPC\n",
    "a year that is still empty": wide(["Year", *ABBREVIATIONS]) + "2003" + ",***" * 12 + "\n",
}


def saved(content, name="index.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_series(form):
    data, _ = read(saved(FORMS[form]), file="index.csv", variable="nao")
    assert (str(kind_of(data).period), data.attrs["frequency"], data.dims) == ("2000/2002", "mon", ("time",))
    np.testing.assert_array_equal(data, VALUES)


@pytest.mark.parametrize("code", ["-99.99", "-99.9", "-999", "-9999", "999.9", "***", "NA", "NaN", "#N/A", "", "--"])
@pytest.mark.parametrize("form", ["clean", "years by months"])
def test_codes_for_missing_values(form, code):
    data, _ = read(saved(FORMS[form].replace(f",{VALUES[14]}", f",{code}")), file="index.csv", variable="nao")
    np.testing.assert_array_equal(data, np.where(np.array(VALUES) == VALUES[14], np.nan, VALUES))


def test_a_number_that_looks_like_a_code_stays_where_it_could_be_real():
    data, _ = read(saved("year,flux\n2000,-150\n2001,-99\n2002,99.9\n2003,80\n"), variable="flux")
    assert data.values.tolist() == [-150, -99, 99.9, 80]
    data, _ = read("index.csv", variable="flux", missing=[-99])
    assert np.isnan(data.values).tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,x\n01/02/2000,1\n03/02/2000,2\n04/02/2000,2\n", "Line 2: '01/02/2000' may have the day or the month"),
        ("date,x\nJan-82,1\nFeb-82,2\n", "century"),
        ("date,x\n36526,1\n36557,2\n", "spreadsheet"),
        ('year,x\n2000,"1,234"\n2001,"2,345"\n', "Line 2: '1,234' has a comma that may mark decimals or thousands"),
        ("year;x\n2000;1,5\n2001;2.5\n2002;3,5\n", "Line 3: '2.5' has another decimal mark"),
        ("year,x\n2000,1\n2001,2.O\n2002,3\n", "Line 3: '2.O' is not a number"),
        ("year,x\n2000,1\n2001,2,5\n2002,3\n", "Line 3 has 3 cells"),
        ("year,x\n2000,1\n2001,2\n2001,3\n", "Line 4 gives x a second, different value"),
        ("year,x,y\n2000,1,2\n2001,2,3\n2002,3", "Line 4 has 2 cells"),
        ("year x y\n2000 1 2\n2001 2\n2002 3 4\n2003 3 4\n", "Line 3 has 2 cells"),
        ("year,month,x\n2000,12,1\n2000,13,2\n", "Line 3: '13' is no month"),
        ("model,x\nA,(0.5)\nB,1\nC,2\n", "Line 2: '(0.5)' is not a number"),
        ("year,x\n2000,1\n2001,2\n2OO2,3\n", "Line 4: '2OO2' is not a number"),
        ("date,x\n2000-01-01,1\n,2\n2000-01-03,3\n", "Line 3: '' is not a date"),
        ("date,x\n2000-04-29,1\n2000-04-30,2\n2000-04-31,3\n", "no calendar has"),
        ("date,x\n2000-01-01T00:00Z,1\n2000-01-02T00:00+01:00,2\n", "Line 3: '2000-01-02T00:00+01:00' is not a date"),
        ("year,x\n", "no table of numbers"),
    ],
)
def test_what_is_ambiguous_or_damaged_is_named(text, cause):
    with pytest.raises(Declined, match=f"index.csv.*{re.escape(cause)}"):
        read(saved(text), file="index.csv", variable="x")


def test_a_table_past_the_limit_is_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(table_series.MAX_BYTES + 1)
    assert "larger than the limit" in Catalog.scan([Path()]).unreadable[0]


def test_prose_is_neither_data_nor_damaged():
    saved("Data from 2020.\nSee section 3 of the paper.\nContact us.\n", "notes.txt")
    catalog = Catalog.scan([Path()])
    assert (catalog.records, catalog.unreadable) == ([], [])


@pytest.mark.parametrize("column", ["tas (°C)", "tas [degC]", "TAS_degC"])
def test_units_in_a_heading_are_converted(column):
    data, said = read(saved(f"year,{column}\n2000,10\n2001,11\n"), variable="tas")
    assert (data.values.tolist(), data.attrs["units"]) == ([283.15, 284.15], "K")
    assert "converted" in said


def test_a_known_variable_with_no_units_needs_them_from_the_plan():
    saved("year,tas\n2000,50\n2001,59\n")
    with pytest.raises(Declined, match="no units for tas"):
        read("index.csv", variable="tas")
    assert read("index.csv", variable="tas", units="degF")[0].values == pytest.approx([283.15, 288.15])


def test_monthly_totals_of_rain_are_divided_by_their_own_month():
    data, _ = read(saved("date,precip (mm)\n2001-01,31\n2001-02,28\n2001-03,62\n"), variable="pr")
    assert data.values * 86400 == pytest.approx([1, 1, 2])


def test_a_models_thirtieth_of_february_gives_its_calendar():
    data, _ = read(saved("date,flow\n2001-02-28,1\n2001-02-29,2\n2001-02-30,3\n2001-03-01,4\n"), variable="flow")
    assert (data["time"].values[0].calendar, data.values.tolist()) == ("360_day", [1, 2, 3, 4])


def test_a_daily_record_names_its_gap():
    days = "".join(f"2001-01-{day:02},{day}\n" for day in range(1, 32) if day not in (10, 11))
    data, said = read(saved(f"date,flow\n{days}"), variable="flow")
    assert (data.sizes["time"], int(data.isnull().sum())) == (31, 2)
    assert "gap in 2001-01-10/2001-01-11" in said


def test_a_plan_supplies_dates_units_and_names():
    saved("".join(f"{value}\n" for value in VALUES).replace(".", ","), "column.dat")
    given = {"file": "column.dat", "variable": "tos", "dataset": "Buoy", "units": "degC"}
    with pytest.raises(Declined, match="has no dates"):
        read(".", **given)
    with pytest.raises(Declined, match="36 values do not fill 2000/2004"):
        read(".", **given, dates="2000/2004")
    for dates, frequency in (("2000/2002", "mon"), ("2000/2008", "season"), ("2000/2035", "yr")):
        data, _ = read(".", **given, dates=dates)
        assert (data.attrs["frequency"], data.values.tolist()) == (frequency, VALUES)
    assert str(kind_of(read(".", **given, dates="1990/", frequency="season")[0]).period) == "1990/1998"


def test_rows_become_items_by_their_keys():
    saved(
        "Model,Scenario,Run,lat,2000,2001,2002\nA,low,1,26,1,2,3\nA,low,1,35,7,7,7\nB,low,1,26,3,4,5\nB,low,1,35,8,8,8\n",
        "amoc.csv",
    )
    saved("model;ecs_K\nA;2,5\nB;4,5\nMean;3,5\n", "models.csv")
    plan = """
data:
  runs: {variable: amoc, experiment: low, pick: {lat: 26}}
  both: {variable: amoc, experiment: low, dataset: A}
  sensitivity: {variable: ecs}
steps:
  slope: [from: runs, trend]
  mean: [from: both, time_mean]
  ecs: [from: sensitivity, ensemble_mean: {over: dataset}]
findings: [slope, mean, ecs]
"""
    findings = findings_of(plan, "amoc.csv", "models.csv")
    assert pick(findings, "slope", dataset="B")["value"] == pytest.approx(10)
    assert pick(findings, "mean", latitude=35)["value"] == pytest.approx(7)
    assert (pick(findings, "ecs")["value"], pick(findings, "ecs")["n"]) == (3.5, 2)


@pytest.mark.parametrize("cell", ["#DIV/0!", "inf", "about 5", "<5"])
@pytest.mark.parametrize("row", [0, 3])
@pytest.mark.parametrize(("header", "start"), [("model,ecs", "M{}"), ("station,date,flow", "Basel,2001-01-1{}")])
def test_a_spoilt_first_or_last_row_is_neither_a_header_nor_a_remark(header, start, row, cell):
    Path("t.csv").write_text("\n".join([header, *(f"{start.format(n)},{cell if n == row else 2.5}" for n in range(4))]))
    with pytest.raises(Declined, match=f"Line {row + 2}: '{cell}' is not a number"):
        table_series.read_table(Path("t.csv"))
