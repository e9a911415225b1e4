"""How a user says what a file does not: the sentence with which a refusal ends."""

import shlex


def how_to_state(key: str, name: str, *values: str) -> str:
    """Show the flag of `ask` for each possible value, ready to paste, and the key of a plan that says the same."""
    if not values:
        return f"Add --{key} {shlex.quote(name)} to `ask`, or `{key}: true` to the plan's entry."
    flags = " or ".join(f"--{key} {shlex.quote(f'{name}={value}')}" for value in values)
    written = f"[{values[0]}]" if key == "missing" else values[0]
    return f"Add {flags} to `ask`, or `{key}: {written}` to the plan's entry."
