#!/usr/bin/env bats

load helpers

# stuck LINE: a hang with a remedy of each effect.
stuck() {
  cat >stuck.uw <<SPEC
var held = true
var done = false
var lost = false
var tried = false
var noted = false
step finish when !held && !done { done = true }
step grab when tried && !held && !done { held = true }
remedy release { held = false }
remedy nudge { held = false; tried = true }
remedy force { held = false; lost = true }
remedy note { noted = true }
goal finished: done
invariant kept: !lost
$1
SPEC
}

# waiting LINE: only one of two timeouts leads to the goal.
waiting() {
  cat >waiting.uw <<SPEC
option answers = false
var done = false
var logged = false
step answer when answers { done = true }
timeout give_up when !done { done = true }
timeout log when !logged { logged = true }
goal finished: done
$1
SPEC
}

@test "cured by holds only for a remedy that cures by itself" {
  stuck 'expect deadlock cured by release'
  exits 0 test stuck.uw
  stuck 'expect deadlock cured by nudge'
  exits 1 test stuck.uw
  says 'expected nudge to cure it, but the system can then hang again; what cures it: release'
  stuck 'expect deadlock cured by force'
  exits 1 test stuck.uw
  says 'expected force to cure it, but the invariant kept can then break'
  stuck 'expect deadlock cured by note'
  exits 1 test stuck.uw
  says 'expected note to cure it, but by itself it does not get the system out'
}

@test "a remedy that cures only as one of a pair is no cure" {
  printf '%s\n' 'var a = false' 'var b = false' 'remedy one { a = true }' 'remedy two { b = true }' \
    'goal both: a && b' 'expect deadlock cured by one' >pair.uw
  exits 1 test pair.uw --verbose
  says 'by itself it does not get the system out'
  says 'one, then two once it hangs again cures it'
}

@test "needing holds only for a timeout without which the check does not pass" {
  waiting 'expect ok needing give_up'
  exits 0 test waiting.uw
  waiting 'expect ok needing log'
  exits 1 test waiting.uw
  says 'expected the pass to need log, but it passes without that timeout too'
  waiting 'expect ok needing give_up with answers = true'
  exits 1 test waiting.uw
  says 'expected the pass to need give_up, but it passes without that timeout too'
}
