"""The steps and calls behind a result, as the manifest lists them."""

from . import Call, Manifest


def upstream(manifest: Manifest, names: list[str]) -> list[str]:
    """List these steps, and all the steps and sources that they rest on."""
    steps = {step["name"]: step for step in manifest["steps"]}
    found = list(names)
    for name in found:  # the list grows as it is walked
        if name not in steps:
            continue
        inputs = steps[name]["source"].split(", ")
        for call in steps[name]["calls"]:  # a second input is a parameter that names a step
            inputs += [value for value in call["parameters"].values() if isinstance(value, str)]
        for earlier in inputs:
            if earlier not in found and (earlier in steps or earlier in manifest["sources"]):
                found.append(earlier)
    return found


def calls_behind(manifest: Manifest, name: str) -> list[Call]:
    """List the calls that lead from the data to a step, along their first inputs."""
    steps = {step["name"]: step for step in manifest["steps"]}
    calls: list[Call] = []
    while name in steps:
        calls = [*steps[name]["calls"], *calls]
        name = steps[name]["source"]
    return calls
