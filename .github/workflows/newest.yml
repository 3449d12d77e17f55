# Runs the tests without the pins, to learn of a breaking release before a student does.
name: Newest releases

on:
  schedule:
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: python -m venv .venv && .venv/bin/pip install -e ".[test]"
      - run: .venv/bin/pytest
