#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

upgrade=$project/tests/bench/designs/driver-upgrade.uw
drain=$project/tests/bench/fleet-drain.uw

@test "a small spec is the explicit engine's, and its count is also a string" {
  exits 1 check kmm-drain.uw --format json
  json '.results[0] | [.engine, .states_exact == (.states | tostring)]' '["explicit",true]'
}

@test "a design that is too large to enumerate gets its verdict, and is checked for luck" {
  exits 0 check "$upgrade" --set n=2 --format json
  json '.results[0] | [.engine, .warnings]' '["symbolic",[]]'
}

@test "a likely hang is found by a run, and explained in full" {
  exits 1 check "$upgrade" --set waits_for_pods=false --format json
  json '.results[0] | [.verdict, .engine, .happens, .warnings]' '["deadlock","runs","some_orderings",[]]'
  json '.results[0] | [any(.trace[]; .step | endswith(".pause_plugin")), (.point_of_no_return.step | endswith(".swap"))]' '[true,true]'
  json '.results[0].workarounds | map(.effect)' '["cures"]'
  mv out saved.json
  exits 0 replay "$upgrade" saved.json
}

@test "the output is the same on one thread and on several" {
  for settings in waits_for_pods=false reboots=0; do
    "$UNWEDGE" check "$upgrade" --set n=2 --set "$settings" --threads 1 --format json >one || true
    "$UNWEDGE" check "$upgrade" --set n=2 --set "$settings" --threads 4 --format json >several || true
    jq -e '.results[0].verdict != "incomplete"' one
    cmp one several
  done
}

@test "a finding of the symbolic engine has its wait cycle, point of no return and workarounds" {
  parts='.results[0] | [.verdict, .trace, .wait_cycle, .happens, .point_of_no_return.step, .workarounds]'
  exits 1 check "$project/scenarios/kmm-drain.uw" --format json
  wanted=$(jq -c "$parts" out)
  exits 1 check "$project/scenarios/kmm-drain.uw" --engine symbolic --no-reduce --format json
  json '.results[0] | [.engine, (.wait_cycle | length > 0), (.workarounds | length > 0)]' '["symbolic",true,true]'
  json "$parts" "$wanted"
}

@test "an end with more states than can be listed still has its wait cycle" {
  exits 1 check kmm-drain.uw --format json
  wanted=$(jq -c '.results[0].wait_cycle | map(.step)' out)
  printf '%s\n' 'component Poller { var turn: 0..2 = 0; step poll { turn = (turn + 1) % 3 } }' \
    'pollers = [40]Poller()' >>kmm-drain.uw
  exits 1 check kmm-drain.uw --format json
  json '.results[0].wait_cycle | map(.step)' "$wanted"
  json '.results[0] | [any(.repeats[]; .step == "pollers[39].poll"), .point_of_no_return != null]' '[true,true]'
}

@test "a livelock with more states than can be listed names the step that undoes the goal" {
  edit lucky-fleet.uw 's/^goal done:.*/goal shut: !workers[3].open/; s/when state != Done //'
  exits 1 check new.uw --engine symbolic --format json
  json '.results[0] | [.verdict, .undone_by]' '["livelock",["workers[3].flap"]]'
}

@test "the library's tests and the examples hold on the symbolic engine" {
  exits 0 test "$project/tests/model" "$project/examples" --engine symbolic
}

@test "a count beyond 64 bits is exact in the JSON, and short in the text" {
  exits 0 check "$project/tests/bench/philosophers.uw" --set seats=100 --engine symbolic --no-reduce --format json
  json '.results[0].states_exact' '"515377520732011331036461129765621272702107522001"'
  exits 0 check "$project/tests/bench/philosophers.uw" --set seats=100
  says 'over 5.1 × 10^47 states'
}

@test "a large pass that needs luck says so" {
  exits 0 check lucky-fleet.uw --format json
  json '.results[0].warnings | map(.code)' '["passes-by-luck"]'
  exits 1 check lucky-fleet.uw --fairness weak --format json
  json '.results[0] | [.verdict, .engine, (.needs_luck | length)]' '["starvation","symbolic",1]'
}

@test "a violation that runs miss takes precedence over the hang that they find" {
  exits 1 check rare-violation.uw --format json
  json '.results[0] | [.verdict, .engine, .warnings]' '["violation","symbolic",[]]'
  exits 1 check rare-violation.uw --keep-going --format json
  json '.results[0] | [.verdict, .other_findings[0].verdict]' '["violation","deadlock"]'
}

@test "where a worse finding is not ruled out, the result says so" {
  exits 1 check "$drain" --set size=1000 --set fixed=false --format json
  json '.results[0] | [.verdict, (.wait_cycle | length), (.warnings | map(.code))]' '["deadlock",3,["worse-not-ruled-out"]]'
}

@test "an incomplete result says which faults were covered, and where the states come from" {
  exits 3 check "$upgrade" --set n=2 --max-states 40000000 --engine symbolic
  says 'It is ok with any one fault; 2 to 3 are undecided.'
  says 'driver-upgrade.uw:36'
  never_says 'interchangeable'
  exits 3 check "$upgrade" --max-states 1000 --format json
  json '.results[0] | [.ok_with_faults, (.advice | test("interchangeable")), (.advice | test("--set n"))]' '[null,false,true]'
}

@test "the explicit engine takes the faults in stages too, once it has met a limit" {
  exits 3 check "$project/scenarios/gpu-fleet-upgrade.uw" --no-reduce --max-states 2000 --format json
  json '.results[0] | [.engine, .ok_with_faults]' '["explicit",0]'
}

@test "compare judges a proposal for a large design" {
  exits 0 compare "$upgrade" --set n=2 --set reboots=0 --set waits_for_pods=false --with waits_for_pods=true
  says 'fixed'
}

@test "fix repairs a spec whose graph is too large to hold" {
  exits 0 fix ring-drain.uw --format json
  json '[.outcome, .baseline[0].engine, .proposals[0].rechecks[0].verdict]' '["fixed","runs","ok"]'
}

@test "the symbolic engine does not pretend to know durations" {
  refuses 'knows no durations' check kmm-drain.uw --timed --engine symbolic
  echo 'check timed' >>watchdog.uw
  "$UNWEDGE" check watchdog.uw --engine symbolic --format json >out || true
  json '.results[0] | [.engine, .warnings[-1].code]' '["timed","engine-not-used"]'
}
