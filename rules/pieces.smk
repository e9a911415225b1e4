# A dataset that is too large for one job is computed in pieces, which manifest.json lists.


def pieces(rule):
    """The files that a rule joins for one dataset."""
    labels = MANIFEST["rules"][rule]["pieces"]
    return lambda wildcards: [f"work/{rule}.pieces/{wildcards.dataset}/{label}.nc" for label in labels[wildcards.dataset]]
