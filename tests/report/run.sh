#!/usr/bin/env bash
# tests/report/run.sh SCRIPT...: runs those npm scripts here, once the locked packages are installed.
# The tests drive the binary that UNWEDGE names.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --ignore-scripts --no-audit --no-fund
  cp package-lock.json node_modules/.installed
fi
for script in "$@"; do
  npm run --silent "$script"
done
