# Runs that go through ESMValCore before they are read, in batches.
FIXES = {
    name: runs for source in MANIFEST["sources"].values() for name, runs in source["details"].get("fixes", {}).items()
}


def files_to_fix(wildcards):
    return paths(FIXES[wildcards.batch].values())


def runs_to_fix(wildcards):
    return {name: (paths([run]), run["facets"]) for name, run in FIXES[wildcards.batch].items()}


def fix_stamp(wildcards):
    return checksum(states(paths(FIXES[wildcards.batch].values(), in_bundle=False)))


def cores_to_fix(wildcards):
    return min(len(FIXES[wildcards.batch]), 4)


rule fix_runs:
    """Copy each run's files with ESMValCore's published fixes, and record the outcome of its CMOR checks."""
    input:
        files_to_fix,
    output:
        directory("work/fixed/{batch}"),
    log:
        "logs/fix_runs/{batch}.log",
    wildcard_constraints:
        batch="[^/]+",
    params:
        code=imported_by("fix_runs"),
        runs=runs_to_fix,
        stamp=fix_stamp,
    threads: cores_to_fix
    resources:
        mem_mb=doubling(4000),
        runtime=doubling(60),
    conda:
        "../envs/esmvalcore.yaml"
    script:
        "../scripts/fix_runs.py"
