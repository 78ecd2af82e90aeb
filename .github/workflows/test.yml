# This workflow has never run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq python3-fontforge
      - if: runner.os == 'Linux'
        run: make lint compile install-test test PYTHON=python
      # Windows has no make, and mypy's results depend on the platform.
      - if: runner.os != 'Linux'
        run: python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
      - if: runner.os != 'Linux'
        run: python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
