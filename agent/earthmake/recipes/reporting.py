"""Findings and figures that many recipes give in the same way."""

from typing import Any

from .builder import PlanBuilder
from .data import Data
from .draft import Step
from .means import Pair, To, field, paired_fields, regridded_field

OF = "of {variable} {scope}"  # the end of most titles
AGREEING = 0.8  # the share of the models that must agree on the sign for a cell to be dotted


def model_mean(plan: PlanBuilder, name: str, each: Step, title: str, **parameters: Any) -> Step:
    return plan.finding(name, each.ensemble_mean(over="dataset", confidence=0.95, **parameters), title)


def report_runs(plan: PlanBuilder, name: str, each: Step, what: str, **parameters: Any) -> Step | None:
    """Report a named step for each run, after the models' mean, which is given back if there is one."""
    mean = None
    if plan.data.runs.several:
        mean = model_mean(plan, name, each, f"Multi-model {what}", **parameters)
    plan.report(each, what)
    return mean


def measure(plan: PlanBuilder, name: str, numbers: Pair, what: str, gap_first: bool = False) -> Step:
    """Report a number for each run, with the models' mean, the observed number, and the gap between them."""
    numbers = numbers.named(plan, name)
    if gap_first:
        _report_gap(plan, name, numbers, what)
    report_runs(plan, f"mean_{name}", numbers.runs, f"{what} {OF}")
    plan.report(numbers.observed, f"Observed {what}")
    if not gap_first:
        _report_gap(plan, name, numbers, what)
    return numbers.runs


def _report_gap(plan: PlanBuilder, name: str, numbers: Pair, what: str) -> None:
    if numbers.observed:
        gap = plan.step(f"{name}_bias", numbers.runs.subtract(other=numbers.observed, match=[]))
        report_runs(plan, f"mean_{name}_bias", gap, f"{what} minus the observed")


def draw_record(plan: PlanBuilder, values: Step, **parameters: Any) -> None:
    plan.figure("record_series", values.series(**parameters, title=f"Time series {OF}"))


def draw_bars(plan: PlanBuilder, name: str, what: str) -> None:
    """Draw what `measure` reported."""
    mean, observed = plan.found(f"mean_{name}"), plan.found(f"observed_{name}")
    bars = plan.first_found(name).bars(x="dataset", overlay=mean, reference=observed, title=f"{what} {OF}")
    plan.figure(f"{name}_by_dataset", bars)


def draw_anomalies(plan: PlanBuilder, yearly: Pair, baseline: str | None = None) -> Pair:
    """Draw the series as departures from a baseline, or from their means."""
    years = plan.data.years
    anomalies = yearly.then("anomaly", baseline=baseline and years.of_seasons(baseline)).named(plan, "anomalies")
    mean = None
    if plan.data.runs.several and not years.idealised:
        mean = plan.step("mean_anomaly", anomalies.runs.ensemble_mean(over="dataset"))
    drawing = anomalies.runs.series(
        colour=by_experiment(plan), overlay=mean, reference=anomalies.observed, title=f"Departure {OF}"
    )
    plan.figure("anomaly_series", drawing)
    return anomalies


def by_experiment(plan: PlanBuilder) -> str | None:
    """Name the key that colours the lines, where there are several experiments."""
    has_several = any(isinstance(entry.get("experiment"), list) for entry in plan.sources.values())
    return "experiment" if has_several else None


def wants_map(plan: PlanBuilder) -> bool:
    return plan.query.says("map", "where")


def averages_maps(plan: PlanBuilder, data: Data) -> bool:
    """Tell whether a map shows the models' mean, and not each of them."""
    are_named = len(plan.data.named) > 1 and not plan.asked.says("ensemble_mean")
    return data.several and not (plan.query.says("each_model") or are_named)


def cells(plan: PlanBuilder, name: str, period: str | None, to: To, call: dict[str, Any] | None = None) -> Pair:
    """Apply an operation to each cell. The models meet on one grid, and the reference keeps its own."""
    runs = plan.data.runs
    observed = plan.data.observed if plan.asked.reference else None
    spacing = plan.data.spacing(runs) if runs.several else None
    ours = regridded_field(plan, runs, period, to, spacing, call)
    theirs = None
    if observed and observed.gridded:
        theirs = field(plan, observed, period, to).apply(call)
    return Pair(ours, theirs).named(plan, f"{name}_cells")


def shown_with_dots(plan: PlanBuilder, name: str, fields: Step, averaged: bool) -> tuple[Step, Step]:
    """Give the models' mean, dotted where they agree, or else each field, dotted where it is significant."""
    if not averaged:
        return fields, plan.step(f"{name}_dots", fields.significant())
    mean = plan.step(f"ensemble_{name}_cells", fields.ensemble_mean(over="dataset"))
    return mean, plan.step(f"{name}_dots", fields.agreement(over="dataset", least=AGREEING))


def draw_maps(plan: PlanBuilder, name: str, fields: Pair, what: str, tested: bool = False) -> None:
    """Map the runs, beside the reference if there is one. Fields that were `tested` get dots."""

    def draw(start: str, values: Step, averaged: bool, title: str | None = None) -> Step:
        shown, dots = shown_with_dots(plan, start, values, averaged)
        return plan.figure(f"{start}_map", shown.map(stipple=dots if tested else None, title=title))

    title = f"{what} {OF}"
    averaged = averages_maps(plan, plan.data.runs)
    if not fields.observed:
        draw(name, fields.runs, averaged, title)
        return
    maps = [draw(name, fields.runs, averaged), draw(f"observed_{name}", fields.observed, averaged=False)]
    plan.panels(f"{name}_maps", maps, title=title)


def score_fields(
    plan: PlanBuilder, name: str, prefix: str, what: str, period: str | None, to: To, then: str | None = None
) -> Pair:
    """Score the runs' fields against the reference, all on the same cells. The findings' names start with `prefix`."""
    fields = paired_fields(plan, name, period, to, then).named(plan, f"{name}_on_shared_cells")
    against = f"against {plan.data.reference} {{scope}}"
    subject = "mean {variable}" if what == "mean" else f"the {what} of {{variable}}"
    scored = f"of {subject} {against}"
    rmse = plan.finding(f"{prefix}rmse", compare(fields, "rmse"), f"RMSE {scored}")
    plan.finding(f"{prefix}bias", compare(fields, "bias"), f"Bias {scored}")
    title = f"Pattern correlation {scored}"
    correlation = plan.finding(f"{prefix}pattern_correlation", compare(fields, "correlation"), title)
    if plan.data.runs.several:
        mean = plan.step(f"ensemble_{name}_field", fields.runs.ensemble_mean(over="dataset"))
        title = f"RMSE of the multi-model {what}" if what == "mean" else f"RMSE of the models' mean {what}"
        overall = plan.finding(f"ensemble_{prefix}rmse", compare(Pair(mean, fields.observed), "rmse"), title)
        plan.finding(f"{prefix}rank", rmse.rank(among=rmse, match=[]), f"Rank by RMSE of the {what}, the best first")
        plan.figure(f"{prefix}ranking", rmse.bars(x="dataset", overlay=overall, title=f"RMSE {scored}"))
    _draw_errors(plan, name, prefix, fields, f"{what} {OF}")
    spread = plan.step(f"{prefix}std_ratio", compare(fields, "std_ratio"))
    plan.figure(f"{prefix}taylor_diagram", correlation.taylor(spread=spread, title=f"Pattern of the {what} {against}"))
    return fields


def compare(values: Pair, statistic: str) -> Step:
    return values.runs.compare(statistic=statistic, reference=values.observed, match=[])


def _draw_errors(plan: PlanBuilder, name: str, prefix: str, fields: Pair, title: str) -> None:
    assert fields.observed
    error = plan.step(f"{prefix}error", fields.runs.subtract(other=fields.observed, match=[]))
    several = plan.data.runs.several
    ours = fields.runs.ensemble_mean(over="dataset") if several else fields.runs
    parts = [
        plan.figure(f"{name}_field_map", ours.map()),
        plan.figure(f"observed_{name}_field_map", fields.observed.map()),
    ]
    if several:
        dots = plan.step(f"{prefix}error_dots", error.agreement(over="dataset", least=AGREEING))
        spread = fields.runs.ensemble_statistic(over="dataset", statistic="std")
        bias = error.ensemble_mean(over="dataset")
        parts.append(plan.figure(f"{prefix}error_map", bias.map(stipple=dots, title="Bias")))
        parts.append(plan.figure(f"{prefix}spread_map", spread.map(title="Spread")))
    else:
        parts.append(plan.figure(f"{prefix}error_map", error.map(title="Bias")))
    plan.panels(f"{name}_field_maps", parts, title=title)
    if plan.query.says("map") and several and not averages_maps(plan, plan.data.runs):
        plan.figure(f"{prefix}error_of_each_model", error.map(title=f"Bias {OF}"))
