#!/usr/bin/env bats
# What a step is comes from the spec, and never from its name.

load helpers

@test "a user's step named wake does not hide the changes after it" {
  cat >wake.uw <<'SPEC'
component Host {
  var awake = false
  var slept = false
  step wake when !awake && !slept { awake = true }
  step sleep when awake { awake = false  slept = true }
  step forget when slept { slept = false  stuck = true }
}
var stuck = false
host = Host()
invariant fine: !stuck
SPEC
  exits 1 check wake.uw --verbose
  says "host.slept = false"
}
