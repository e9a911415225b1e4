from typing import Any

from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, recipe
from ..indices import INDICES, beside, field_and_index, index_name, index_series, sides, sources_of, subject, years_of


@recipe(
    "wavelet",
    example="What is the dominant period of ENSO?",
    words={
        "spectrum": """wavelet, wavelets, Morlet, Morlet wavelet, wavelet transform, spectrum, spectra, spectral,
        power spectrum, power spectra, global wavelet, global wavelet spectrum, global wavelet power spectrum,
        wavelet power, periodicity, periodicities, dominant period, dominant periods, main period, peak period,
        dominant timescale, dominant time scale, what period, which period, which periods, period of ENSO, ENSO period,
        ENSO periods, Torrence and Compo, Torrence and Compo 1998""",
        "power": "dominant, dominate, dominates, power",
        "red_noise": """red noise, against red noise, against a red noise, above red noise, versus red noise,
        red noise background, against a red noise background, compared with red noise, relative to red noise,
        stand out, stands out""",
    },
    asked_by="spectrum",
    true_of="power peak highest red_noise enso el_nino index variability anomaly series detrended a_scenario",
)
def wavelet(query: Query, plan: PlanBuilder) -> None:
    """Find the dominant period of ENSO or of any series, from its wavelet spectrum tested against red noise."""
    name, region = _series(query, plan)
    runs = subject(plan, *sources_of(name))
    for term, frequency in {"monthly": "mon", "seasonal": "season"}.items():
        if query.says(term) and runs.frequency != frequency:
            raise Declined(f"The data have dates of their own, with the time step {runs.frequency}.")
    plan.assume("The seasonal cycle and the linear trend are removed first.")
    season = "annual" if query.says("yearly") else None
    series, spectra = [], []
    for prefix, data in sides(runs, beside(plan, runs, *sources_of(name))).items():
        values = index_series(plan, data, name, years_of(plan, data, runs), season, region)
        series.append(plan.step(f"{prefix}anomalies", values.detrend()))
        spectra.append(plan.step(f"{prefix}global_spectrum", series[-1].wavelet_spectrum()))
    title = f"Period of the highest peak in the spectrum of the {index_name(name)}"
    plan.lead = plan.finding("peak_period", spectra[0].spectral_peak(), title)
    if band := query.one("band"):
        peak = spectra[0].spectral_peak(shortest=f"{band[0]} year", longest=f"{band[1]} year")
        plan.finding("band_peak", peak, f"Period of the highest peak at {band[0]}-{band[1]} years")
    observed = spectra[1] if len(spectra) > 1 else None
    observed_peak = observed and plan.finding("observed_peak_period", observed.spectral_peak(), "The observed period")
    plan.figure("spectra", spectra[0].spectrum(reference=observed, title=f"Wavelet spectrum of the {index_name(name)}"))
    if runs.several:
        bars = plan.lead.bars(x="dataset", reference=observed_peak, title="Period of the peak")
        plan.figure("period_by_dataset", bars)
    else:
        power = series[0].wavelet_power()
        plan.figure("power_in_time", power.spectrum(title=f"Wavelet power of the {index_name(name)}"))


def _series(query: Query, plan: PlanBuilder) -> tuple[str, Any]:
    """Name the one quantity or index that the question is about, and its region. With none named, it is ENSO."""
    if query.variable and query.variable not in INDICES and str(query.region) not in INDICES:
        return query.variable, query.region
    present = plan.data.variables_in(plan.data.named)
    published = [name for name in INDICES if name in present and "tos" not in present]
    field, index, region = field_and_index(plan, published[0] if published else "nino34")
    if field not in (None, "tos") or region:
        raise Declined("An index has its own quantity and region. Name the index, or a quantity and a region.")
    return index, None
