#!/bin/sh
# Install ses-ray and solve the paper's six problems into out/paper. Arguments go to `ses-ray run`.
set -eu
cd "$(dirname "$0")/.."
sh jobs/install.sh
exec .venv/bin/ses-ray run jobs/paper.yaml -o out/paper "$@"
