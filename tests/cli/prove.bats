#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

# A violation that lies 100,000 steps deep.
far() {
  printf '%s\n' 'var n: 0..100000 = 0' 'step up when n < 100000 { n = n + 1 }' 'invariant low: n < 100000' \
    'invariant sane: n >= 0' >far.uw
}

@test "prove proves, and z3 accepts the certificate" {
  exits 0 prove "$project/tests/bench/two-phase.uw" --set managers=8 --certificate proof.smt2
  says 'invariant agree: proved by induction'
  [[ $(z3 proof.smt2 | sort -u) == unsat ]]
}

@test "prove explains a hang as check does, in the same bytes each time" {
  exits 1 prove kmm-drain.uw --format json
  json '.results[0] | [.verdict, (.wait_cycle | length > 0), .point_of_no_return.step, .workarounds[0].effect]' \
    '["deadlock",true,"modules.drop_spec","cures"]'
  json '[.results[0].proofs[].status]' '["proved","refuted"]'
  mv out first.json
  exits 1 prove kmm-drain.uw --format json
  cmp out first.json
  exits 0 replay kmm-drain.uw first.json
}

@test "prove has every format of check" {
  for format in text markdown html junit; do
    exits 1 prove kmm-drain.uw --format "$format"
    says 'invariant status_tracks_module: proved by induction'
  done
  says 'unwedge prove kmm-drain.uw'
}

@test "prove says what it has when a limit ends it" {
  far
  exits 3 prove far.uw --depth 5
  says 'Stopped by --depth with 1 of 2 properties proved. This is not a pass.'
  says 'invariant low: open; no counterexample within 5 steps.'
  exits 3 prove far.uw --timeout 300ms --format json
  json '.results[0].limit' '"timeout"'
  exits 3 prove far.uw --max-memory 2M --format json
  json '.results[0].limit' '"max-memory"'
}

@test "prove honours fairness, and does not pass a timed scenario" {
  exits 0 prove luck.uw
  exits 1 prove luck.uw --fairness weak
  says 'starvation'
  echo 'check timed' >>luck.uw
  exits 3 prove luck.uw
  says 'Proofs take no account of durations'
  exits 3 prove luck.uw --format md
  says 'unwedge prove luck.uw'
  never_says --timed
}

@test "prove explains a hang where no reduction applies" {
  printf '%s\n' 'fairness weak' 'var a = false' 'var b = false' 'step one when !a { a = true }' \
    'step two when !a && !b { b = true }' 'goal both: a && b' >race.uw
  exits 1 prove race.uw --verbose
  says 'Lucky ordering: two, one'
}

@test "prove does not call an end silent that is too large to explain" {
  printf '%s\n' 'component Poller { var awake = false; step poll { awake = !awake } }' 'pollers = [40]Poller()' \
    'var done = false' 'goal finished: done' >busy.uw
  exits 1 prove busy.uw --max-states 1000
  says 'conditions that no step can break'
  never_says 'nothing more can happen'
}

@test "prove refuses bad input" {
  refuses 'outside its range' prove overflow.uw
  refuses '--depth cannot be' prove luck.uw --depth 0
  refuses '--certificate cannot be a spec file' prove luck.uw --certificate luck.uw
  refuses 'the same place' prove luck.uw --certificate proof --output ./proof
  refuses '--no-reduce' prove luck.uw --no-reduce
}
