"""A bundle's own scripts run in this process, without Snakemake or conda, for tests of numbers."""

import importlib
import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from earthmake.bundle import data_roots, read_manifest
from earthmake.bundle.emit.jobs import plan_jobs
from earthmake.catalog import Catalog
from earthmake.commands.ask import ask
from earthmake.commands.compile import compile_plan
from earthmake.config.settings import load_settings
from earthmake.plan import check_plan


class Named(dict):
    __getattr__ = dict.__getitem__


def answer(question, *data, out=None, **options):
    """The findings of a question."""
    out = out or Path(tempfile.mkdtemp(dir=".")).absolute()
    return run_here(ask(question, [Path(path) for path in data], out, plan_only=True, **options))


def findings_of(plan, *data, out=None):
    """The findings of a plan, given without its format and question."""
    out = out or Path(tempfile.mkdtemp(dir=".")).absolute()
    Path("plan.yaml").write_text(plan if "format:" in plan else f"format: 1\nquestion: A test\n{plan}")
    return run_here(compile_plan(Path("plan.yaml"), out, [Path(path) for path in data]))


def pick(findings, name, **labels):
    """The one finding with this name and these labels."""
    (found,) = (f for f in findings if f["name"] == name and labels.items() <= f["labels"].items())
    return found


def _run_variants(manifest, run, found):
    stages = []
    for rule, entry in manifest["robustness"]["rules"].items():
        run(rule, entry["reads"] | {"earlier_stages": list(stages)}, {"folder": f"work/{rule}"})
        stages.append(f"work/{rule}")
    outputs = {"robustness": "results/robustness.json", "summary": "work/robustness.json"}
    run("write_robustness", found | {"stages": stages}, outputs | {"curve": ["results/robustness.png"]})
    return {"robustness": outputs["summary"], "curve": "results/robustness.png"}


def _run_pieces(job, manifest, run, dataset):
    """Run the rules before a job that joins, and list the pieces."""
    inputs, pieces = {}, []
    for rule in job.rules_before:
        for label in manifest["rules"][job.name]["pieces"][dataset] if rule.wildcard else [None]:
            wildcards = {"dataset": dataset, rule.wildcard: label}
            pieces.append(rule.output.format(**wildcards))
            run(job.name, inputs, {0: pieces[-1]}, **wildcards)
        if not rule.wildcard:
            inputs = {0: pieces.pop()}
    return pieces


def run_here(bundle, until=None, only=None):
    """The findings of a bundle. With `until`, it stops after the job that writes that step. `only` names one rule."""
    bundle = Path(bundle).absolute()
    roots, manifest = data_roots(bundle), read_manifest(bundle)
    catalog = Catalog.scan(roots, settings=load_settings())
    jobs = plan_jobs(check_plan((bundle / "plan.yaml").read_text(), catalog, bundle))
    written, images, notes = {}, [], []

    def run(rule, inputs, outputs, **wildcards):
        if only not in (None, rule):
            return
        snakemake = SimpleNamespace(
            input=Named(inputs),
            output=Named(outputs),
            wildcards=wildcards,
            log=["job.log"],
            config={"data": roots},
            params=Named(code=""),
            rule=rule,
            threads=1,
        )
        code = re.sub(r"(?m)^(import )?earthmake_startup.*", "", Path(f"scripts/{rule}.py").read_text())
        with (
            mock.patch.object(importlib.import_module("earthmake.runtime.job"), "send_output_to"),
        ):
            exec(code, {"snakemake": snakemake})

    with chdir(bundle):
        for job in jobs:
            inputs = {name: written[name] for name in job.reads}
            if job.draws:
                outputs = {
                    name: [f"results/figures/{name}{suffix}" for suffix in job.formats(name) if suffix != ".pdf"]
                    for name in job.outputs
                }
                images += [paths[0] for paths in outputs.values()]
                notes.append(f"work/{job.name}.json")
                run(job.name, inputs, outputs | {"notes": notes[-1]})
                continue
            for dataset in job.datasets or [None]:
                if job.pieces:
                    inputs = {"pieces_": _run_pieces(job, manifest, run, dataset)}
                outputs = {name: f"work/{name}{f'/{dataset}' if dataset else ''}.nc" for name in job.outputs}
                run(job.name, inputs, outputs, dataset=dataset)
                for name, path in outputs.items():
                    written.setdefault(name, []).append(path)
            if until in job.outputs:
                return None
        found = {"findings": "results/findings.json", "details": "work/findings.json"}
        run("write_findings", written, found)
        report = {"report": "results/report.html", "answer": "results/answer.txt"}
        report["references"] = "results/references.bib"
        if "robustness" in manifest:
            found |= _run_variants(manifest, run, found)
        if manifest["hypothesis"]:
            found |= {
                "verdict": "results/verdict.json",
                "proposal": "results/next-plan.yaml",
                "study": "work/study.json",
            }
            run("write_verdict", found, found)
        run("write_report", found | {"figures": images, "notes": notes}, report)
        return json.loads(Path("results/findings.json").read_text())
