# Core, plus wrf-python for the diagnostics of WRF output, and MetPy for its soundings.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - cf-units=3.3.0
  - cf_xarray=0.10.11
  - cftime=1.6.5
  - charset-normalizer=3.5.2
  - dask-core=2026.8.0
  - h5py=3.16.0
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - netcdf4=1.7.4
  - numpy=2.5.4
  - pandas=3.0.6
  - python-isal=1.8.0
  - scipy=1.18.1
  - xarray=2026.9.0
  - cartopy=0.25.0
  - metpy=1.7.1
  - sqlite=3.53.4
  - wrf-python=1.4.2
