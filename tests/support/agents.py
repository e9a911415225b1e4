"""The agents end to end in this process: real litellm and a real sandbox, with no Snakemake and no conda."""

import json
from pathlib import Path
from unittest import mock

from earthmake.bundle import read_manifest
from earthmake.bundle.emit.jobs import plan_jobs
from earthmake.commands import research, revise, trial
from earthmake.commands.ask import ask
from earthmake.runner import costs
from earthmake.runtime.job.user_code import run_test

from . import quick
from .replay import MODEL


def settings(text=""):
    """A library of the test's own, and no search beyond this machine."""
    Path("config.yaml").write_text(f"library: library\nagents:\n  online: false\n{text}")


def in_process(monkeypatch):
    """Run bundles and trials in this process. As under Snakemake, a plan that has run has only its report made anew."""
    last_run = {}

    def run(bundle, profile=None, flags=(), approve=None, model=None, settings=None):
        costs.require_agreement(bundle, approve)
        manifest = read_manifest(bundle)
        if last_run.get(bundle) == manifest:
            quick.run_here(bundle, only="write_report")
            return
        for step in manifest["script_steps"].values():
            if step["test"]:
                run_test(str(bundle / step["file"]), step["function"], str(bundle / step["test"]), {})
        quick.run_here(bundle)
        last_run[bundle] = manifest

    written = []

    def write(part, folder, **options):
        written.append(part)
        real_write(part, folder, **options)

    def run_trial(folder, profile, targets, approve):
        if targets[0].endswith(".nc"):
            with (
                mock.patch.object(quick, "check_plan", lambda *_: written[-1]),
                mock.patch.object(quick, "plan_jobs", lambda part: jobs_up_to(part, targets)),
                mock.patch("earthmake.runtime.report.findings.write_findings"),
                mock.patch("earthmake.runtime.report.page.write_report"),
                mock.patch.object(quick, "json"),
            ):
                (folder / "results").mkdir(exist_ok=True)
                (folder / "results" / "findings.json").touch()
                quick.run_here(folder)

    real_write = trial.write
    monkeypatch.setattr(research, "run", run)
    monkeypatch.setattr(revise, "run", run)
    monkeypatch.setattr(trial, "write", write)
    monkeypatch.setattr(trial, "run_bundle", run_trial)
    monkeypatch.setattr(trial, "prepare_scripts", costs.require_agreement)
    monkeypatch.setattr(trial.conda, "built", lambda definition: None)


def jobs_up_to(part, targets):
    """The jobs of a trial's plan that make these files of work/, with those before them."""
    jobs, wanted = plan_jobs(part), {Path(target).parts[1].removesuffix(".nc") for target in targets}
    last = max(place for place, job in enumerate(jobs) if wanted & set(job.outputs))
    return jobs[: last + 1]


def asked(question, data, out="out", **options):
    return ask(question, [Path(data)], Path(out).absolute(), MODEL, **options)


def block(language, content):
    return f"```{language}\n{content if isinstance(content, str) else json.dumps(content)}\n```"


def kept(question):
    return block("json", {"clauses": [{"words": question, "status": "kept"}]})


def objections(*texts, step=None):
    return block("json", {"objections": [{"text": text, "script_step": step} for text in texts]})


def summary(text, **figures):
    return block("json", {"summary": text, "figures": figures})


def coded(code, test, **method):
    method = {"formula": "max - min", "source": "the task"} | method
    return "\n".join([block("json", method), block("python", code), block("python", test)])


def said_to(requests, role, call=-1):
    """The last message of one of a role's calls."""
    return str([request for request in requests if request["role"] == role][call]["messages"][-1]["content"])


def findings(bundle):
    return json.loads(Path(bundle, "results", "findings.json").read_text())


def report(bundle):
    return Path(bundle, "results", "report.html").read_text()
