rule write_verdict:
    """Judge each link of the hypothesis as supported, contradicted or inconclusive, and propose the next plan."""
    input:
        manifest="manifest.json",
        findings="results/findings.json",
    output:
        verdict="results/verdict.json",
        proposal="results/next-plan.yaml",
        study="work/study.json",
    log:
        "logs/write_verdict.log",
    params:
        code=imported_by("write_verdict"),
    localrule: True
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/write_verdict.py"
