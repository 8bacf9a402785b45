name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  python:
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test demo test-package

  workflows-and-pages:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: make lint-actions test-browser CONDA=conda
      - run: sudo make test-act

  # The Action on this very repository, with real Docker and the real base image, which `make test-image` has not.
  action:
    strategy:
      max-parallel: 1 # both upload artifacts of the same names
      matrix:
        runtime: [container, host]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./
        with:
          runtime: ${{ matrix.runtime }}
      - id: refused
        uses: ./
        continue-on-error: true
        with:
          runtime: ${{ matrix.runtime }}
          enable-prs: perhaps
      - name: A value that is not understood fails the step
        env:
          OUTCOME: ${{ steps.refused.outcome }}
        run: test "$OUTCOME" = failure
