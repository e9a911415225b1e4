"""What a list of the catalog's runs holds."""

from collections.abc import Collection, Iterable

from ..catalog import Run


def datasets_of(runs: Iterable[Run]) -> set[str]:
    return {run.first.dataset for run in runs}


def datasets_in_order(runs: Iterable[Run]) -> list[str]:
    return list(dict.fromkeys(run.first.dataset for run in runs))


def experiments_of(runs: Iterable[Run]) -> set[str]:
    """Collect the experiments. That of observations is the empty name."""
    return {run.first.experiment for run in runs}


def variables_of(runs: Iterable[Run]) -> set[str]:
    return {run.first.variable for run in runs}


def frequencies_of(runs: Iterable[Run]) -> set[str]:
    return {run.first.frequency for run in runs}


def of_models(runs: Iterable[Run]) -> list[Run]:
    """Keep the runs that name an experiment, which observations do not."""
    return [run for run in runs if run.first.experiment]


def of_datasets(runs: Iterable[Run], names: Collection[str | None]) -> list[Run]:
    return [run for run in runs if run.first.dataset in names]
