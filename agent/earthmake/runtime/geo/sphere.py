"""Places on the globe, and the distances between them. Angles are in degrees."""

from typing import Any

import numpy as np

from ..core.grids import EARTH_RADIUS, unit_vectors
from ..core.wording import place_in_words as in_words  # noqa: F401


def distance(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    """Measure along the great circle, in metres."""
    chord = np.linalg.norm(points(lat, lon) - points(to_lat, to_lon), axis=-1)
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chord / 2, 1))


def points(lat: Any, lon: Any) -> np.ndarray:
    """Give the unit vectors of places whose latitudes and longitudes broadcast together."""
    return unit_vectors(*np.broadcast_arrays(np.asarray(lat, dtype=float), np.asarray(lon, dtype=float)))
