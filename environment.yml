# From a checkout: conda env create -f environment.yml && conda activate deadheat
name: deadheat
channels:
  - conda-forge
  - nodefaults
dependencies:
  # On Intel Macs pip brings numba 0.62, which has no wheel for a later Python.
  - python>=3.11.4,<3.14
  - pip
  # Snakemake is not on conda-forge, so pip brings it with the rest.
  - pip:
      - --editable .
