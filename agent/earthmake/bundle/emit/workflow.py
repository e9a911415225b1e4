"""The files of a bundle, as a function of the checked plan and Earthmake's version alone."""

import json
import re
from pathlib import Path

import jinja2

from ...config.folders import PACKAGE
from ...packs import WORKFLOW, workflow_files
from ...plan import CheckedPlan
from .hypothesis import VERDICT_SCRIPT
from .jobs import Job, plan_jobs
from .manifest import build_manifest
from .script_steps import script_files
from .scripts import REPORT_SCRIPT, findings_script, job_script

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["extract"] = lambda key, mapping: mapping[key]
_TEMPLATES.filters["plain"] = lambda text: re.sub(r"([\\`*_\[\]<>&#|])", r"\\\1", " ".join(str(text).split()))


def emit(checked: CheckedPlan) -> dict[str, bytes]:
    """Every file but config.yaml, by its path in the bundle."""
    jobs = plan_jobs(checked)
    manifest = build_manifest(checked, jobs)
    maker = {name: job for job in jobs for name in job.outputs}
    modules = list(dict.fromkeys(path for source in checked.sources.values() for path in source.modules))
    modules += ["rules/verdict.smk"] if checked.plan.hypothesis else []
    context = {
        "includes": [path for path in modules if path.endswith(".smk")],
        "jobs": jobs,
        "maker": maker,
        "sources": checked.sources,
        "manifest": manifest,
        "findings": list(checked.plan.findings),
        "summary": _summary,
        "work_files": lambda name: _work_files(name, maker[name]),
    }
    texts = {
        "plan.yaml": checked.text,
        "manifest.json": json.dumps(manifest, indent=1, ensure_ascii=False) + "\n",
        "Snakefile": _TEMPLATES.get_template("Snakefile.j2").render(context),
        "README.md": _TEMPLATES.get_template("README.md.j2").render(context),
        "scripts/write_findings.py": findings_script(list(checked.plan.findings)),
        "scripts/write_report.py": REPORT_SCRIPT,
        **{f"scripts/{job.name}.py": job_script(job) for job in jobs},
        "report/_question.rst": _caption(checked.plan.question),
        **{f"report/{figure['name']}.rst": _caption(figure["title"]) for figure in manifest["figures"]},
        **({"scripts/write_verdict.py": VERDICT_SCRIPT} if checked.plan.hypothesis else {}),
        **checked.scripts,
        **checked.shapes,
        **script_files(checked),
        **{path: text for source in checked.sources.values() for path, text in source.emitted.items()},
    }
    shared = workflow_files()
    copied = [
        "rules/manifest.smk",
        "rules/report.smk",
        *modules,
        *(path for env in {"core", *(j.env for j in jobs)} for path in shared if path.startswith(f"envs/{env}.")),
    ]
    return {
        **{path: text.encode(errors="replace") for path, text in texts.items()},
        **{path: shared[path].read_bytes() for path in sorted(copied)},
        **_tree(WORKFLOW / "profiles", "profiles"),
        **_tree(PACKAGE / "runtime", "scripts/runtime"),
    }


def _caption(text: str) -> str:
    """For `snakemake --report`, which reads a caption as a template and then as reStructuredText."""
    return re.sub(r"([^\w ]|_)", r"\\\1", " ".join(text.split())) + "\n"


def _tree(folder: Path, target: str) -> dict[str, bytes]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {f"{target}/{path.relative_to(folder)}": path.read_bytes() for path in files}


def _work_files(name: str, maker: Job) -> str:
    """The Snakefile's expression for the files of a value."""
    if not maker.per_dataset:
        return f'"work/{name}.nc"'
    return f'expand("work/{name}/{{dataset}}.nc", dataset=datasets({", ".join(map(json.dumps, maker.sources))}))'


def _summary(job: Job) -> list[str]:
    """The lines of a rule's docstring. They hold checked names only."""
    steps: dict[str, list[str]] = {}
    for node in (node for node in job.nodes if node.form != "source"):
        steps.setdefault(node.step, []).append(
            node.operation.replace("_", " ") + (f" over {node.over}" if node.over else "")
        )
    lines = [f"{step}: {', then '.join(calls)}." for step, calls in steps.items()]
    each = "One job a dataset reads" if job.per_dataset else "Reads"
    return [f"{each} each file of {' and '.join(job.sources)} once.", *lines] if job.sources else lines
