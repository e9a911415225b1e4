# Lets a plain `snakemake --use-conda` start.
cores: all
