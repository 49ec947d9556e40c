#!/usr/bin/env bash
# Usage: guide.sh UNWEDGE. Runs the `expect` lines of every example in docs/modelling.md.
set -euo pipefail

examples=$(mktemp -d)
trap 'rm -rf "$examples"' EXIT

awk -v folder="$examples" '
  /^```uw/ { file = folder "/line-" NR ".uw"; next }
  /^```/ { file = "" }
  file { print > file }
' docs/modelling.md
"$1" test "$examples"
