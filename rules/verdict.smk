rule write_verdict:
    """Each link of the hypothesis: supported, contradicted or inconclusive."""
    input:
        manifest="manifest.json",
        findings="results/findings.json",
    output:
        verdict="results/verdict.json",
        further="work/verdict.json",
    log:
        "logs/write_verdict.log",
    params:
        stamp=stamp(),
    localrule: True
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/write_verdict.py"
