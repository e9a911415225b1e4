"""A WRF experiment as a source: `runs: {wrf: {case: squall, experiments: ...}}`."""

from typing import Any

from pydantic import ValidationError

from ...plan.sources.source import Form, Request, Source
from ..plan.schema import PREVIEW, Climate, FromStep, WrfSource


def resolve(source: WrfSource, request: Request) -> Source | None:
    # Every plan loads this module, and only an experiment should wait for the namelists' and the jobs' code.
    from ..plan.resolving import Resolver

    return Resolver(source.wrf, request).resolve()


def steps_needed(entry: Any) -> list[str]:
    """List the steps of the plan from which changes of climate are taken."""
    try:
        experiment = WrfSource.model_validate(entry).wrf
    except ValidationError:  # the checker reports it
        return []
    names = []
    for treatments in experiment.experiments.values():
        for treatment in treatments:
            if isinstance(treatment.climate, Climate):
                names += [part.step for _, part in treatment.climate if isinstance(part, FromStep)]
    return names


FORM = Form("wrf", WrfSource, resolve, steps_needed, PREVIEW)
