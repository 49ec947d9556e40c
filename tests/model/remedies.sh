#!/usr/bin/env bash
# Usage: remedies.sh UNWEDGE. Checks that each remedy named by a "cures" comment in remedies*.uw cures that scenario.
set -euo pipefail

unwedge=$1
checked=0
failed=0

for spec in "$(dirname "$0")"/remedies*.uw; do
  while read -r scenario remedies; do
    report=$("$unwedge" check "$spec" --scenario "$scenario" --verbose || true)
    for remedy in $remedies; do
      checked=$((checked + 1))
      if ! grep -qF " $remedy cures it" <<<"$report"; then
        printf '%s should cure %s:\n%s\n' "$remedy" "$scenario" "$report"
        failed=$((failed + 1))
      fi
    done
  done < <(sed -n 's|^scenario \([a-z_]*\) { // cures: |\1 |p' "$spec")
done

echo "$checked checked, $failed failed"
((checked > 0 && failed == 0))
