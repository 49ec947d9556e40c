#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

race() {
  cat >race.uw <<'SPEC'
option theirs = 2s
option rivals = 1
var over = false
var won = false
step win when !over after 0s..1s { over = true; won = true }
step lose(i in 1..rivals) when !over after 0s..theirs { over = true }
goal winner: won
SPEC
}

@test "a race with a known answer matches it within its interval" {
  race
  exits 1 simulate race.uw --runs 10000 --format json
  json '.results[0] | [.runs, .verdict, .outcomes.ok + .outcomes.deadlock]' '[10000,"deadlock",10000]'
  json '.results[0].shares.ok | .low < 0.75 and 0.75 < .high and .high - .low < 0.02' true
}

@test "the same seed gives the same bytes on any number of threads, and another seed does not" {
  exits 1 simulate kmm-drain.uw --runs 100 --threads 1 --format json
  mv out one
  exits 1 simulate kmm-drain.uw --runs 100 --threads 5 --format json
  cmp one out
  exits 1 simulate kmm-drain.uw --runs 100 --seed 2 --format json
  [[ $(jq .results[0].steps one) != "$(jq .results[0].steps out)" ]]
}

@test "a stuck run is explained, and the command that is printed replays it" {
  exits 1 simulate kmm-drain.uw --runs 20 --seed 9
  says "Wait cycle"
  says "node.remove_ready_label cures it"
  says "unloader.retry"
  mv out whole
  read -ra command < <(grep '^  unwedge simulate' whole)
  exits 1 "${command[@]:1}"
  says "Every step"
  diff <(sed -n '/^Run /,/^Workaround/p' whole) <(sed -n '/^Run /,/^Workaround/p' out)
}

@test "the idle deadlock is never in a 20-minute run, always overnight, and begins at 30 minutes" {
  local idle=(simulate "$project/scenarios/dra-idle.uw" --scenario quiet_node --runs 200)
  exits 0 "${idle[@]}" --horizon 20m
  says "not a proof"
  says "The horizon cut 200 ok runs short"
  exits 1 "${idle[@]}" --horizon 12h --format json
  json '.results[0].outcomes.deadlock' 200
  exits 1 "${idle[@]}" --sweep horizon=28m..32m:1m --format json
  json '[.results[] | [.sweep.horizon, .outcomes.deadlock]]' '[["28m",0],["29m",0],["30m",0],["31m",200],["32m",200]]'
}

@test "the share of hung KMM drains follows the latencies, which the report calls assumptions" {
  local kmm=(simulate "$project/scenarios/kmm-latency.uw" --runs 100 --sweep 'nmc_latency=10ms,1s')
  exits 1 "${kmm[@]}" --format json
  json '[.results[].outcomes.deadlock] | .[0] < 25 and .[1] > 75' true
  exits 0 "${kmm[@]}" --set fix=Merged --format markdown
  says "The latencies are assumptions"
}

@test "two sweeps give every combination" {
  race
  exits 1 simulate race.uw --runs 50 --sweep rivals=0..1 --sweep theirs=1ns,100h --format json
  json '[.results[] | [.sweep.rivals, .options.theirs, .outcomes.ok]]' '[[0,"1ns",50],[0,"100h",50],[1,"1ns",0],[1,"100h",50]]'
}

@test "slow, invalid and interrupted runs have their exit codes" {
  race
  exits 3 simulate race.uw --horizon 1ns
  says "It is not a pass"
  exits 2 simulate overflow.uw
  has err "outside its range"
  exits 3 simulate kmm-drain.uw --set fix=TargetLabel --runs 10000000 --timeout 100ms --format json
  json '[.limit, .results[0].verdict, .results[0].runs]' '["timeout","incomplete",10000000]'
  exits 3 simulate kmm-drain.uw --runs 2 --max-steps 1
  says "--max-steps ended the run"
}

@test "the page holds its plots, and the user's text stays text" {
  race
  printf '/// <script>alert(1)</script>\nscenario only {}\noption note = "a"\n' >>race.uw
  exits 1 simulate race.uw --format html
  says 'aria-label="Histogram'
  says 'aria-label="Timeline'
  exits 1 simulate race.uw --format html --sweep 'note=<script>,b'
  says 'aria-label="Share of runs'
  never_says '<script>alert'
  says '&lt;script&gt;alert'
  [[ $(grep -c '<script' out) == 1 ]]
}

@test "bad flags of simulate are refused" {
  race
  refuses "--runs cannot be '0'" simulate race.uw --runs 0
  refuses "--seed cannot be" simulate race.uw --seed x
  refuses "the horizon cannot be '20'" simulate race.uw --horizon 20
  refuses "did you mean 'theirs'" simulate race.uw --sweep thiers=1s..2s
  refuses "it ends before it begins" simulate race.uw --sweep theirs=2s..1s
  refuses "both be whole numbers, or both durations" simulate race.uw --sweep theirs=1..2s
  refuses "takes a duration" simulate race.uw --sweep theirs=1s,2
  refuses "more than 1000 values" simulate race.uw --sweep theirs=1s..1h:1ms
  refuses "cannot be given again" simulate race.uw --sweep theirs=1s,2s --set theirs=3s
  refuses "cannot go with" simulate race.uw --run 3 --runs 5
  refuses "does not take --no-reduce" simulate race.uw --no-reduce
  echo 'var on = false' >bare.uw
  refuses "has no property" simulate bare.uw
}
