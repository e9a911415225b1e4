"""The report in a real browser, the MCP server with a real client, and the Python API."""

import asyncio
import csv
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import earthmake
from support.fields import write_field, write_run
from support.plans import MEAN as PLAN
from support.quick import findings_of, run_here


def test_the_python_api():
    write_run("data", lambda year, *_: 280 + 0.05 * (year - 2000))
    with pytest.raises(earthmake.Declined, match="pizza"):
        earthmake.ask("Which pizza?", data="data")
    bundle = earthmake.ask("How fast did the air warm?", data="data", out="out", plan_only=True)
    run_here(earthmake.compile(bundle / "plan.yaml", out="again"))
    table = earthmake.findings("again")
    assert table.set_index(["name", "dataset"]).loc[("trend", "A"), "value"] == pytest.approx(0.5)


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on the PATH")
def test_the_report_in_a_browser():
    from playwright.sync_api import sync_playwright

    for number, (name, value) in enumerate({"=1+1": 290.0, "B": 270.0, "C": 280.0}.items()):
        facets = {"source_id": name, "experiment_id": "historical", "variant_label": "r1i1p1f1"}
        write_field(f"data/{number}.nc", lambda *_, value=value: value, attrs=facets)
    findings_of(PLAN, "data", out=Path("out"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, viewport={"width": 375, "height": 700}).new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on("requestfailed", faults.append)
        page.goto(Path("out/results/report.html").resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        table = page.locator("table.sortable").first
        table.get_by_text("value").click()
        assert table.locator("td a").all_inner_texts() == ["270.00", "280.00", "290.00"]
        with page.expect_download() as download:
            page.get_by_text("Download CSV").click()
        rows = list(csv.DictReader(Path(download.value.path()).read_text().splitlines()))
        assert {row["dataset"] for row in rows} == {"'=1+1", "B", "C"}
        table.get_by_text("280.00").click()
        assert all(part in page.locator("dialog").inner_text() for part in (".area_mean", "2.nc", "Log"))
        assert page.pdf().startswith(b"%PDF")
        assert not faults


def test_an_mcp_client_compiles_and_runs_a_plan():
    from mcp import Client, StdioServerParameters

    write_run("data", lambda *_: 281.0)
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "earthmake", "mcp", "--data", "data"], env=dict(os.environ)
    )

    async def session():
        async with Client(server) as client:

            async def call(name, **arguments):
                return "".join(part.text for part in (await client.call_tool(name, arguments)).content)

            assert json.loads(await call("list_data"))["dataset"] == "A"
            assert "area_mean" in await call("list_operations")
            assert "plan.yaml:6: Unknown operation" in await call("check_plan", plan=PLAN.replace("area_", "aera_"))
            bundle = await call("compile_plan", plan=PLAN, out="out")
            await call("start_run", bundle=bundle)
            while json.loads(said := await call("run_status", bundle=bundle))["running"]:
                await asyncio.sleep(1)
            assert "Finished" in said
            return json.loads(await call("read_findings", bundle=bundle))

    assert asyncio.run(session())["value"] == pytest.approx(281)
