# Core, plus ESMValCore from PyPI. Those of its dependencies that need compiled libraries come from conda-forge.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - cf-units=3.3.0
  - cftime=1.6.5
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
  - distributed=2026.8.0
  - esmpy=8.9.1
  - fiona=1.10.1
  - iris=3.15.0
  - iris-esmf-regrid=0.11.0
  - iris-grib=0.21.0
  - pip=26.2.1
  - python-stratify=0.3.0
  - sqlite=3.53.4
  - pip:
      - esmvalcore==2.15.0
