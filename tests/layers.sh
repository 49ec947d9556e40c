#!/usr/bin/env bash
# Holds the includes under src/ to the edges that CMakeLists.txt declares. Arguments: LAYER:USED,USED...
set -euo pipefail

status=0
for folder in src/*/; do
  layer=$(basename "$folder")
  if ! rule=$(printf '%s\n' "$@" | grep "^$layer:"); then
    echo "src/$layer is not declared as a layer"
    status=1
    continue
  fi
  allowed=$(tr ':,' '|' <<<"${rule%:}")
  if grep -rnE '^#include "' "$folder" | grep -vE "#include \"($allowed)/"; then
    echo "src/$layer may include only: ${allowed//|/, }"
    status=1
  fi
done
exit "$status"
