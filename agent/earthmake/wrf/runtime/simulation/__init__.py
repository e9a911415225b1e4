"""The jobs that run WPS and WRF. `stages` has one function for each rule of rules/wrf.smk."""
