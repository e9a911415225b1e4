"""Every pack's operations by name, as in `ops.area_mean`."""

from earthmake.plan.operations import operations as every


def __getattr__(name):
    if name.startswith("_") or name not in every():
        raise AttributeError(f"There is no operation {name!r}.")
    return every()[name]
