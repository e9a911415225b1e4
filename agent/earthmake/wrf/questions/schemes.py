"""Existing runs by the physics schemes that their headers record."""

from collections import defaultdict

from ...catalog import Catalog
from ...questions.lexicon import Phrases, meaning
from ...runtime.io.readers.opening import opened_netcdf
from ..data.runs import runs_in
from ..plan import physics


def runs_by_scheme(catalog: Catalog) -> Phrases:
    """Let a scheme's name, such as MYJ, stand for the one experiment that used it."""
    users = defaultdict(set)
    for run in runs_in(catalog):
        first = run.files[0]
        with opened_netcdf(catalog.roots[first.root] / first.path) as file:
            for kind, entry in physics.ENTRIES.items():
                # A surface layer shares its boundary layer's name, and may serve another.
                number = int(getattr(file, entry.upper(), 0))
                if number and kind != "surface_layer":
                    users[physics.name(kind, number)].add(run.experiment)
    found: Phrases = {}
    for scheme, experiments in users.items():
        if isinstance(scheme, str) and len(experiments) == 1:
            found |= meaning([scheme, f"{scheme} microphysics", f"{scheme} cumulus"], ("experiment", min(experiments)))
    return found
