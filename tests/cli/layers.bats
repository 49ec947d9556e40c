#!/usr/bin/env bats
# The layer test, on copies of src/ that break its order.

# shellcheck disable=SC2154  # helpers.bash sets $project.
load helpers
bats_require_minimum_version 1.5.0

@test "an include from a later layer fails the layer test, however it is written" {
  cp -r "$project/src" .
  run -0 "$project/tests/layers.sh"
  for line in '#include "report/formats.h"' '#include <commands/inputs.h>' '#include "base/../cli/flags.h"'; do
    echo "$line" >src/engines/wrong.h
    run -1 "$project/tests/layers.sh"
    [[ $output == *"src/engines/wrong.h:1:"* ]]
  done
}

@test "a folder that is no layer fails the layer test" {
  cp -r "$project/src" .
  mkdir src/utilities
  run -1 "$project/tests/layers.sh"
  [[ $output == *"src/utilities/ is not one of the layers"* ]]
}
