#!/usr/bin/env bats

load helpers

# timer MEMBERS: a retry loop of 100ms runs while a timer counts.
timer() {
  cat >timer.uw <<SPEC
option limit = 30m
var rung = false
step retry when !rung
timeout ring when !rung after limit { rung = true }
$1
SPEC
}

@test "a timed check fails a plain ok, and says which step is too slow" {
  exits 0 check watchdog.uw
  exits 1 check watchdog.uw --timed --verbose
  says "backup.finish waits for 10m without interruption"
  says "watchdog.bite (5m) always comes first"
  exits 1 check watchdog.uw --timed --format markdown
  says "unwedge check watchdog.uw --timed"
}

@test "expect timed is for one line, and --timed for all" {
  exits 0 test watchdog.uw
  exits 1 test watchdog.uw --timed
  says "FAIL expect ok"
}

@test "compare keeps to the durations" {
  exits 0 compare watchdog.uw --timed --with limit=15m --format json
  json '.scenarios[0] | [.outcome, .proposal.timed, .doubts]' '["fixed",true,[]]'
}

@test "a retry loop beside a long timer takes few zones" {
  timer "goal rings: rung"
  exits 0 check timer.uw --timed --set limit=720h --max-states 20
  exits 3 check timer.uw --timed --no-reduce --max-states 20
}

@test "a loop with a fixed period is followed round by round" {
  # The 1,800th round falls on the timer's last instant, and may still win.
  timer "var n: 0..6 = 0; retry after 1s; on retry { n = (n + 1) % 7 } goal counted: rung && (n == 0 || n == 1)"
  exits 0 check timer.uw --timed
  exits 1 check timer.uw --timed --set limit=30m1s
}

@test "a timed trace has times, folds its loop, and replays only with the same durations" {
  timer "invariant quiet: !rung"
  exits 1 check timer.uw --timed --set limit=1m --verbose
  says "the last step repeats"
  says ". 1m ring"
  exits 1 check timer.uw --timed --set limit=1m --format json
  json '.results[0] | [.timed, .trace[-1].time_ns]' '[true,60000000000]'
  cp out result.json
  exits 0 replay timer.uw result.json
  says "still stands"
  exits 1 replay timer.uw result.json --set limit=2m
  says "cannot fire at 1m: it takes 2m, and not 1m"
}

@test "a timed hang is replayed with the clocks running" {
  exits 1 check watchdog.uw --timed --format json --output result.json
  exits 0 replay watchdog.uw result.json
  says "still stands"
  exits 0 replay watchdog.uw result.json --set limit=15m
  says "no longer stands"
}

@test "a loop that stops time is no pass" {
  timer "invariant quiet: !rung; retry after 0s"
  refuses "time stands still, since retry can only repeat" check timer.uw --timed --format json
  cp out result.json
  exits 0 replay timer.uw result.json
  says "still stands"
}

@test "a pass that leans on a back-off says so" {
  timer "goal rings: rung; retry after backoff(1s, 1m)"
  exits 0 check timer.uw --timed --format json
  json '[.results[0].warnings[].code]' '["backoff-as-range"]'
}

@test "what cannot keep to durations says so" {
  timer "goal rings: rung; check timed"
  refuses "export cannot keep to durations" export timer.uw
  refuses "weak fairness" check timer.uw --fairness weak
  refuses "no bound over ten years" check timer.uw --set limit=100000h
}

@test "a plain finding has its window in every format" {
  timer $'default after 0s..100ms\ninvariant quiet: !rung'
  for format in text markdown html json; do
    exits 1 check timer.uw --format "$format" --verbose
    says "to take longer than ring"
    says "Another ordering may still get there"
  done
  json '.results[0].window.kind' '"closed"'
}
