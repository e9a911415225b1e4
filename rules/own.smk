# Your own rules: each file that you put in rules/ with a name that ends in .smk. Compiling leaves them alone.
# Keep them out of this file, which is the compiler's.
COMPILED_PATHS = {line.partition("  ")[2] for line in COMPILED}
COMPILED_RULES = {each.name for each in workflow.rules}

for own_file in sorted(Path("rules").glob("[!.]*.smk")):
    if COMPILED_PATHS and own_file.as_posix() not in COMPILED_PATHS:

        include: own_file.name


def own_targets():
    """List what a plain run makes of your rules: outputs with no wildcards, and the inputs of a rule with no output."""
    allowed = workflow.dag_settings.allowed_rules if workflow.dag_settings else None
    targets = []
    for each in workflow.rules:
        if each.name in COMPILED_RULES or each.has_wildcards() or (allowed and each.name not in allowed):
            continue
        for path in each.output or each.input:
            if isinstance(path, str) and not getattr(path, "is_temp", False):
                targets.append(str(path))
    return targets
