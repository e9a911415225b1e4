# Core, plus regridding, region masks, map projections, coastlines and colour maps. See also geo.post-deploy.sh.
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
  - cartopy_offlinedata=0.25.0
  - cdo=2.5.0
  - cmocean=4.0.3
  - geopandas-base=1.2.0
  - nc-time-axis=1.4.1
  - pip=26.2.1
  - regionmask=0.13.0
  - shapely=2.2.0
  - sqlite=3.53.4
