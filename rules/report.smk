FIGURES = [figure["name"] for figure in MANIFEST["figures"]]
DRAWING_RULES = [name for name, entry in MANIFEST["rules"].items() if entry["draws"]]
# A plan with a hypothesis also has verdicts to show, and a next experiment.
VERDICTS = dict(verdict="results/verdict.json", proposal="results/next-plan.yaml", study="work/study.json")
VARIANTS = dict(robustness="work/robustness.json", curve="results/robustness.png")


onstart:
    withdraw_stale_results()


rule write_report:
    """Write one self-contained page: answer, figures, findings, method, assumptions, warnings and data."""
    input:
        **(VERDICTS if MANIFEST["hypothesis"] else {}),
        **(VARIANTS if "robustness" in MANIFEST else {}),
        manifest="manifest.json",
        findings="results/findings.json",
        details="work/findings.json",
        commentary=[path for path in ["history/commentary.json"] if Path(path).exists()],
        figures=expand("results/figures/{figure}.png", figure=FIGURES),
        notes=expand("work/{rule}.json", rule=DRAWING_RULES),
    output:
        report="results/report.html",
        answer="results/answer.txt",
        references="results/references.bib",
    log:
        "logs/write_report.log",
    params:
        code=imported_by("write_report"),
    localrule: True
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/write_report.py"
