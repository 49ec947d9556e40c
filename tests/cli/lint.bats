#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

@test "the shipped files are clean" {
  exits 0 lint "$project"/{examples,specs,scenarios,tests/bench}
  says 'files, no errors'
}

@test "lint does not search" {
  exits 0 lint endless.uw overflow.uw --format json
  json '[.schema, .files, .errors]' '[1,["endless.uw","overflow.uw"],[]]'
}

@test "a mistake that only an expect line's setting brings in is found" {
  cat >hidden.uw <<'END'
option fixed = false
var ready = false
if fixed { step mend { raedy = true } }
goal up: ready
expect ok with fixed = true
END
  refuses "did you mean 'ready'?" lint hidden.uw
  says '1 file, 1 error'
  exits 2 lint hidden.uw --format sarif
  json '.runs[0].results[0].locations[0].physicalLocation.region.startLine' 3
  exits 2 lint hidden.uw luck.uw --format junit
  says 'luck.uw'
  says 'raedy'
}

@test "a scenario or a setting that leaves no property is an error" {
  edit teardown.uw '/invariant serving/d'
  refuses "new.uw:43:10: error: the scenario 'idle' has no property" lint new.uw
  exits 0 lint new.uw --scenario drain
  refuses '<stdin>:1:37' lint - <<<'option on = true if on {goal g: on} expect ok with on = false'
}

@test "a file with no property is an error unless it is there to be imported" {
  mkdir specs
  echo 'var ready = true' >specs/parts.uw
  echo 'import "parts.uw" goal up: ready' >specs/whole.uw
  refuses 'this file has no property' lint specs/parts.uw
  exits 0 lint specs
  exits 0 lint specs/parts.uw specs/whole.uw
  echo 'expect ok' >>specs/parts.uw
  refuses 'no property' lint specs
}
