"""Places on the globe: regions, cell areas, depths and regridding weights."""
