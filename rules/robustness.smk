# The plan's variants. manifest.json lists them, and the rules are the same however many there are.
ROBUSTNESS = MANIFEST["robustness"]
STAGES = list(ROBUSTNESS["rules"])

for number, (stage, entry) in enumerate(ROBUSTNESS["rules"].items()):

    rule:
        """Compute what the variants do otherwise than the plan, from the plan's own results as far as they serve."""
        name:
            stage
        input:
            **entry["reads"],
            raw_data=[path for source in entry["sources"] for path in paths(entries(source, {}))],
            earlier_stages=[f"work/{earlier}" for earlier in STAGES[:number]],
        output:
            folder=directory(f"work/{stage}"),
        log:
            f"logs/{stage}.log",
        params:
            code=imported_by(stage),
            stamp=stamp(*entry["sources"], steps=list(MANIFEST["scripts"])),
        resources:
            mem_mb=doubling(entry["megabytes"]),
            runtime=doubling(entry["minutes"]),
        conda:
            f"../envs/{entry['env']}.yaml"
        script:
            f"../scripts/{stage}.py"


rule write_robustness:
    """Set each variant's numbers beside the plan's own, and draw the specification curve."""
    input:
        manifest="manifest.json",
        findings="results/findings.json",
        details="work/findings.json",
        stages=[f"work/{stage}" for stage in STAGES],
    output:
        robustness="results/robustness.json",
        curve=multiext("results/robustness", ".png", ".pdf"),
        summary="work/robustness.json",
    log:
        "logs/write_robustness.log",
    params:
        code=imported_by("write_robustness"),
    localrule: True
    conda:
        "../envs/core.yaml"
    script:
        "../scripts/write_robustness.py"
