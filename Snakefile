# Answers each question in config.yaml, into results/NAME. Each becomes a bundle: a workflow of its own.
import logging
from pathlib import Path

from snakemake.exceptions import WorkflowError

from earthmake.api.questions import listed_questions, plan_listed
from earthmake.api.run import run as run_bundle
from earthmake.runtime.errors import Declined, Failed


configfile: "config.yaml"


try:
    QUESTIONS = listed_questions(config.get("questions") or {})
except Declined as cause:
    raise WorkflowError(str(cause)) from None

for name in QUESTIONS:
    if not Path("results", name).exists():  # the bundle was deleted, so plan it again
        Path("results", ".planned", name).unlink(missing_ok=True)

logging.getLogger("earthmake").handlers[:] = [logging.StreamHandler()]
logging.getLogger("earthmake").setLevel(logging.INFO)


rule all:
    input:
        expand("results/.answered/{name}", name=QUESTIONS),
    default_target: True


rule plan_question:
    """Write the bundle. Its files are no outputs here, since Snakemake would delete them before a rerun."""
    output:
        touch("results/.planned/{name}"),
    params:
        asked=lambda wildcards: QUESTIONS[wildcards.name],
    localrule: True
    run:
        try:
            plan_listed(params.asked, Path("results", wildcards.name))
        except (Declined, Failed) as cause:
            raise WorkflowError(str(cause)) from None


rule answer_question:
    """Run the bundle. This job always starts, as only the bundle's own Snakemake knows what is out of date."""
    input:
        "results/.planned/{name}",
    output:
        temp(touch("results/.answered/{name}")),
    localrule: True
    handover: True
    threads: workflow.cores
    run:
        try:
            run_bundle(Path("results", wildcards.name), flags=["--cores", str(threads)])
        except (Declined, Failed) as cause:
            raise WorkflowError(str(cause)) from None
