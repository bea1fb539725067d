#!/bin/sh
# Install ses-ray with its test tools and run the tests. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
sh jobs/install.sh "[test]"
PATH="$PWD/.venv/bin:$PATH" exec python -m pytest "$@"
