name: Tests
on: [push, pull_request]
permissions:
  contents: read

jobs:
  python:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash # on Windows, Git's own, which the hook lines are tried in
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: |
          python -m venv .venv
          scripts=$(dirname "$(find .venv -name activate)")
          "$scripts/python" -m pip install -q -r tests/requirements.txt -e .
          "$scripts/python" -m pytest -q -n auto
