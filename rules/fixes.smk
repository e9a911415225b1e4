# Runs that go through ESMValCore before they are read.
FIXES = {
    name: job for source in MANIFEST["sources"].values() for name, job in source["details"].get("fixes", {}).items()
}


def fix_stamp(wildcards):
    """It changes with the code, and with an input that was replaced by a file which is no newer."""
    return checksum(RUNTIME, states(paths([FIXES[wildcards.run]], in_bundle=False)))


def files_to_fix(wildcards):
    return paths([FIXES[wildcards.run]])


rule fix_run:
    """A copy of one run's files with ESMValCore's published fixes, and the outcome of its CMOR checks."""
    input:
        files_to_fix,
    output:
        directory("work/fixed/{run}"),
    log:
        "logs/fix_run/{run}.log",
    wildcard_constraints:
        run="[^/]+",
    params:
        facets=lambda wildcards: FIXES[wildcards.run]["facets"],
        stamp=fix_stamp,
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(60),
    conda:
        "../envs/esmvalcore.yaml"
    script:
        "../scripts/fix_run.py"
