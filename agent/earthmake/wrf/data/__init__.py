"""What WRF can use among the data: cases, GRIB files and finished runs."""
