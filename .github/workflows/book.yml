name: book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: .ci/run
      - run: make wheels

  # The install and the first two commands that a reader types, then the quick tests.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: macos-latest, bin: .venv/bin}
          - {system: windows-latest, bin: .venv/Scripts}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: python install.py
      - run: ${{ matrix.bin }}/oncorepro build --recorded
      - run: ${{ matrix.bin }}/oncorepro build
      - run: ${{ matrix.bin }}/pytest -n auto
        env:
          PYTHONUTF8: "1"  # For the files that the tests write. The builds above go without.

  # The recorded edition comes first, so that there is a site whatever becomes of the live run.
  # Only the downloads are cached: every chapter is run afresh.
  build:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 330
    env:
      ONCOREPRO_CACHE: ${{ github.workspace }}/_build/data
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: make site
      - id: restore
        uses: actions/cache/restore@v5
        continue-on-error: true
        with:
          path: _build/data/downloads
          key: downloads-${{ github.run_id }}
          restore-keys: downloads-
      - name: Fetch the papers' data
        continue-on-error: true
        timeout-minutes: 90
        run: .venv/bin/oncorepro data fetch paper
      # A cache cannot be added to, so its key follows the files that it holds.
      - name: Save the downloads
        if: >-
          always() && steps.restore.outputs.cache-matched-key !=
          format('downloads-{0}', hashFiles('_build/data/downloads/*.sha256'))
        uses: actions/cache/save@v5
        continue-on-error: true
        with:
          path: _build/data/downloads
          key: downloads-${{ hashFiles('_build/data/downloads/*.sha256') }}
      - name: Run the chapters on them
        id: live
        continue-on-error: true
        timeout-minutes: 200
        run: make book DATA=paper
      - name: Show the chapters that had finished
        if: steps.live.outcome != 'success'
        continue-on-error: true
        run: |
          echo "::warning::The live run is incomplete. Its last lines say what is missing."
          .venv/bin/python -c "import pathlib, oncorepro.run.book as book; book.build_site(pathlib.Path('_build'))"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
