#!/bin/sh
# Install ses-ray into .venv, with the extras named by the argument, such as "[test]". PYTHON picks the interpreter.
set -eu
cd "$(dirname "$0")/.."
if [ ! -x .venv/bin/pip ]; then
    "${PYTHON:-python3}" -c 'import sys; sys.exit("Set PYTHON to a Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
    "${PYTHON:-python3}" -m venv .venv
fi
echo "Installing into .venv; the first time takes a few minutes." >&2
.venv/bin/python -m pip install -qq --disable-pip-version-check --constraint jobs/constraints.txt --editable ".${1:-}"
