# From the top of the checkout: micromamba create -f environment.yml
name: oncorepro
channels:
  - conda-forge
dependencies:
  - python>=3.12,<3.15  # With 3.11, xgboost needs Homebrew's libomp on macOS.
  - ecos  # The tests' scikit-survival lists it, and pip would have to compile it.
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[dev]
