#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

@test "every shipped expectation holds" {
  exits 0 test "$project/examples" "$project/tests/bench" "$project/scenarios"
  says ' passed, 0 failed'
}

@test "each verdict has its exit code" {
  exits 0 check kmm-drain.uw --set fix=TargetLabel
  says ': ok'
  exits 1 check kmm-drain.uw
  says ': deadlock'
  exits 1 check kmm-drain.uw --set fix=DropStatusEarly
  says ': violation'
  exits 1 check create-delete-loop.uw
  says ': livelock'
  exits 1 check luck.uw --fairness weak
  says ': starvation'
  exits 1 check - <<<'var x = false reachable flipped: x'
  says ': unreachable'
  exits 3 check endless.uw --max-states 100
  says ': incomplete'
}

@test "an invalid spec is bad input, with its trace and its line" {
  refuses 'overflow.uw:2:12: error: count would become 3, outside its range 0..2' check overflow.uw --format json
  json '.results[0] | [.verdict, (.trace | length)]' '["invalid",3]'
  refuses 'would become 3' test overflow.uw
}

@test "bad input outranks a finding, and the other files are still checked" {
  echo 'goal g: nothing' >broken.uw
  refuses 'broken.uw:1:9' check broken.uw kmm-drain.uw --format json
  json '[.results[].verdict, .errors[].code]' '["deadlock","unknown-name"]'
}

@test "JSON has the fields that scripts rely on" {
  exits 1 check kmm-drain.uw --format json
  json '.schema' 1
  json '.results[0] | [.file, .scenario, .options, .verdict, .property, .warnings]' \
    '["kmm-drain.uw","drain",{"fix":"None"},"deadlock","unloaded",[]]'
  json '.results[0].states | type' '"number"'
  json '.results[0].trace[1] | [.step, .line, .changes]' \
    "[\"modules.drop_spec\",$(grep -n 'step drop_spec' kmm-drain.uw | cut -d: -f1),{\"config.in_spec\":false}]"
  json '.results[0].wait_cycle[0] | [.step, .waits_for]' '["unloader.unload","plugin is Gone"]'
  json '.results[0].point_of_no_return | [.step, .instead]' '["modules.drop_spec",["configs.read"]]'
  json '.results[0].workarounds | map([.step, .effect])' '[["node.remove_ready_label","cures"]]'
}

@test "a goal of the form 'not asked for, or done' is explained by the work that is not done" {
  exits 1 check teardown.uw --scenario drain --format json
  json '.results[0] | [.wait_chain[].step, .dead_end.waits_for]' '["pod.unprepare","plugin is Running"]'
}

@test "a reconciler's locals going back to their start are in the JSON alone" {
  cat >locals.uw <<'END'
var asked = true
var passes: 0..1 = 0
reconciler loop watches asked {
  var seen = false
  step look { seen = true }
  step count { passes = 1 }
}
goal idle: passes == 0
END
  exits 1 check locals.uw --format json
  json '.results[0].trace[-1].changes["loop.seen"]' false
  local format
  for format in text markdown sarif; do
    exits 1 check locals.uw --format "$format" --verbose
    says 'loop.seen = true'
    never_says 'loop.seen = false'
  done
}

@test "timings appear only with --stats" {
  exits 1 check kmm-drain.uw --format json
  never_says seconds
  exits 1 check kmm-drain.uw --format json --stats
  json '.results[0].stats.seconds | type' '"number"'
}

@test "the output is the same at 1, 2 and 8 threads" {
  cp "$project/tests/bench/fleet-drain.uw" .
  for threads in 1 2 8; do
    for format in text json; do
      exits 1 check fleet-drain.uw kmm-drain.uw gpu-reboot.uw --set size=5 --set fixed=false --keep-going \
        --format "$format" --threads "$threads"
      cat out >>"with-$threads"
    done
    exits 3 check endless.uw --set trap=true --max-states 50000 --format json --threads "$threads"
    cat out >>"with-$threads"
  done
  cmp with-1 with-2
  cmp with-1 with-8
}

@test "a spec may have CRLF line ends and a byte order mark, in UTF-8 or UTF-16" {
  exits 1 check - --format json <kmm-drain.uw
  json '.results[0].file' '"<stdin>"'
  mv out plain
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' kmm-drain.uw; } >windows.uw
  exits 1 check - --format json <windows.uw
  cmp out plain
  iconv -f UTF-8 -t UTF-16LE windows.uw >wide.uw
  exits 1 check - --format json <wide.uw
  cmp out plain
}

@test "expect holds a check to its property and its blocked step" {
  edit teardown.uw 's/^  goal drained.*/& invariant calm: !draining expect deadlock of drained at pod.unprepare expect violation/'
  exits 0 test new.uw
  says '2 passed, 0 failed'
}

@test "expect fails on another verdict, or on a step that is not blocked" {
  edit teardown.uw 's/^  goal drained.*/& expect ok of drained expect deadlock of drained at plugin.exit expect deadlock with fix = Reorder/'
  exits 1 test new.uw
  says 'expected ok, but the verdict is deadlock'
  says 'expected plugin.exit to be blocked, but the blocked steps are: pod.unprepare'
  says 'expected deadlock, but the verdict is ok'
  exits 1 test new.uw --format json
  json '[.passed, .failed]' '[0,3]'
}

@test "nothing to check or to test is not a pass" {
  refuses 'no property' check - <<<'var x = false'
  refuses 'line to test' test teardown.uw
}
