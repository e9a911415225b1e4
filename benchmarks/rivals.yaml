# What the benchmarks compare with. `esmvaltool run` is ESMValCore's command, and needs the last three packages.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - cartopy=0.25.0
  - cdo=2.5.0
  - cf-units=3.3.0
  - distributed=2026.8.0
  - esmpy=8.9.1
  - fiona=1.10.1
  - iris=3.15.0
  - iris-esmf-regrid=0.11.0
  - iris-grib=0.21.0
  - netcdf4=1.7.4
  - pip=26.2.1
  - python-stratify=0.3.0
  - sqlite=3.53.4
  - pip:
      - esmvalcore==2.15.0
      - prov<2.2
      - rdflib
      - lxml
