# Downloads. Each job refuses unless the user has agreed to its size, and links what is kept in config["downloads"].
# Snakemake removes a failed job's outputs, so the files themselves are no outputs. The scripts do their own retries.


rule fetch_esgf:
    """Download one CMIP run with its cell areas and land fractions, and verify them by ESGF's checksums."""
    output:
        directory("work/fetched/esgf/{name}"),
    log:
        "logs/fetch_esgf/{name}.log",
    wildcard_constraints:
        name="[^/]+",
    retries: 0
    localrule: True
    conda:
        "../envs/fetch.yaml"
    script:
        "../scripts/fetch.py"


rule fetch_cds:
    """Make one request to the Climate Data Store, and download its result."""
    output:
        "work/fetched/cds/{name}",
    log:
        "logs/fetch_cds/{name}.log",
    wildcard_constraints:
        name="[^/]+",
    retries: 0
    localrule: True
    conda:
        "../envs/fetch.yaml"
    script:
        "../scripts/fetch.py"


rule fetch_https:
    """Download one file by its address."""
    output:
        "work/fetched/https/{name}",
    log:
        "logs/fetch_https/{name}.log",
    wildcard_constraints:
        name="[^/]+",
    retries: 0
    localrule: True
    conda:
        "../envs/fetch.yaml"
    script:
        "../scripts/fetch.py"
