"""Values, kinds, periods and units: what the checker and every job share."""
