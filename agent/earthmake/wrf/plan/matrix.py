"""Every combination of some schemes, as the set-ups of an ensemble."""

import math
from itertools import product

from ...runtime.core.errors import Declined
from ...runtime.core.notes import Note
from . import physics
from .namelists import Setup
from .schema import Physics, SchemeKind

MAX_COMBINATIONS = 200


def combine(matrix: dict[SchemeKind, list[int | str]], base: Setup) -> tuple[dict[str, Setup], list[Note]]:
    """Give the set-up of each combination that WRF can run, by name, and name the others."""
    count = math.prod(map(len, matrix.values()))
    if count > MAX_COMBINATIONS:
        raise Declined(f"The matrix has {count} combinations, and the limit is {MAX_COMBINATIONS}.")
    setups = {}
    notes = []
    for schemes in product(*matrix.values()):
        chosen = dict(zip(matrix, schemes, strict=True))
        name = "_".join(physics.label(kind, scheme) for kind, scheme in chosen.items())
        setup = base.changed(Physics.model_validate(chosen))
        if "surface_layer" not in matrix and (surface := physics.needed_surface_layer(setup.schemes)):
            setup = setup.changed(Physics(surface_layer=surface))
            notes.append(Note("note", f"{name} has the surface layer {surface}, which its boundary layer needs."))
        if conflicts := list(physics.conflicts(setup.schemes)):
            notes.append(Note("warning", f"The combination {name} is left out. {' '.join(conflicts)}"))
        else:
            setups[name] = setup
    if not setups:
        raise Declined(f"WRF can run no combination of the matrix. {' '.join(note.text for note in notes[:4])}")
    return setups, notes
