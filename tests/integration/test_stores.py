"""The same data as NetCDF, as Zarr stores here and on a server, and through an intake-esm catalog."""

import json
import shutil
from pathlib import Path

import pytest
import xarray as xr
import zarr

from earthmake.bundle import data_roots
from earthmake.bundle.audit.record import describe_inputs
from earthmake.bundle.staleness import note_remote_states, replaced_inputs
from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.object_store import bucket  # noqa: F401
from support.quick import answer, findings_of

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")
PLAN = "data: {t: {variable: tas}}\nsteps: {mean: [from: t, area_mean, time_mean]}\nfindings: [mean]"
ROW = {"source_id": "A", "experiment_id": "historical", "member_id": "r1i1p1f1", "table_id": "Amon"}


def warming(year, month, lat, lon):
    return 280 + (year - 2000) + month / 10 + lat / 10


@pytest.fixture
def run():
    file = write_run("netcdf", warming, years=(2000, 2001))
    attrs = {"source_id": "A", "experiment_id": "historical", "variant_label": "r1i1p1f1"}
    return file, xr.load_dataset(file, decode_times=False).assign_attrs(attrs).chunk(time=12)


def write_catalog(path, asset, form, **more):
    rows = [ROW | {"variable_id": "tas", "grid_label": "gn", "path": str(asset)} | more]
    Path(path).write_text(json.dumps({"assets": {"column_name": "path", "format": form}, "catalog_dict": rows}))
    return path


def test_every_form_gives_the_same_findings(run, bucket):  # noqa: F811
    file, dataset = run
    dataset.to_zarr("bucket/two.zarr", zarr_format=2)
    dataset.to_zarr("bucket/three.zarr", zarr_format=3)
    dataset.to_zarr("tree/all.zarr", group="monthly")
    shutil.make_archive("bucket/two.zarr", "zip", "bucket/two.zarr")
    shutil.make_archive("three", "zip", "bucket", "three.zarr")
    forms = ["tree", "three.zip", f"{bucket}/bucket/three.zarr", f"{bucket}/bucket/two.zarr.zip"]
    forms += [write_catalog("files.json", file, "netcdf"), write_catalog("cloud.json", "s3://bucket/two.zarr", "zarr")]
    forms += [write_catalog("dated.json", "bucket/three.zarr/", "zarr", time_range="200001-200112")]
    expected = findings_of(PLAN, "netcdf")
    for form in forms:
        assert findings_of(PLAN, form) == expected, form


@pytest.mark.parametrize("place", ["bucket/t.zarr", "s3://bucket/t.zarr"])
def test_a_changed_chunk_outdates_the_results_and_the_checksum(run, bucket, place):  # noqa: F811
    run[1].to_zarr("bucket/t.zarr")
    findings_of(PLAN, place, out=(bundle := Path("b").absolute()))
    note_remote_states(bundle)
    (bundle / "results/findings.json").touch()
    (before,) = describe_inputs(bundle, data_roots(bundle))
    (copy,) = describe_inputs(bundle, {"t": Path("bucket/t.zarr")})
    assert (before["sha256"], before["bytes"] > 0) == (copy["sha256"], True)
    assert not replaced_inputs(bundle)
    assert not any(b"the-secret" in file.read_bytes() for file in bundle.rglob("*") if file.is_file())

    zarr.open_array("bucket/t.zarr/tas")[3, 1, 1] = 300
    assert [file.name for file in replaced_inputs(bundle)] == ["t.zarr"]
    assert describe_inputs(bundle, data_roots(bundle))[0]["sha256"] != before["sha256"]


def test_a_bad_address_is_declined(bucket):  # noqa: F811
    with pytest.raises(Declined, match="must not hold a password") as refusal:
        Catalog.scan([Path(bucket.replace("//", "//me:the-secret@"), "t.zarr")])
    assert "the-secret" not in str(refusal.value)
    with pytest.raises(Declined, match=r"s3://bucket/absent\.zarr.*cannot be read as a Zarr store"):
        answer("What is the mean temperature?", "s3://bucket/absent.zarr")


def test_the_sample_catalog_is_read_without_a_scan(shared, monkeypatch):
    folder = shared / "catalogs/intake-esm"
    scanned = Catalog.scan([folder])
    monkeypatch.delattr("os.scandir")
    catalog = Catalog.scan([folder / "tests/sample-catalogs/cmip6-netcdf.json"])
    monkeypatch.undo()
    assert (len(catalog.records), len(catalog.values("dataset"))) == (59, 7)
    assert len({(each.dataset, each.experiment, each.table, each.grid) for each in catalog.records}) == 24
    runs = [run.first for run in catalog.runs if (run.first.variable, run.first.experiment) == ("tasmax", "historical")]
    assert (len(runs), len({run.dataset for run in runs})) == (6, 4)
    assert {catalog.locate(each).resolve() for each in catalog.records} == {
        scanned.locate(each).resolve() for each in scanned.records
    }


def test_frost_days_at_montreal_from_the_zarr_store(shared):
    plan = """
data: {t: {variable: tasmin}}
steps: {frost: [from: t, select: {region: {lat: 45.5, lon: -73.4}}, extreme_index: {name: FD}, area_mean]}
findings: [frost]
"""
    found = findings_of(plan, shared / "catalogs/zarr/era5_cancities.zarr")
    assert [row["value"] for row in found] == [137, 138, 145, 147]
