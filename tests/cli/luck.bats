#!/usr/bin/env bats

load helpers

with_expectations() { printf 'expect ok\nexpect ok with patient = true\n' >>luck.uw; }

# Only symmetry brings it under --max-states 1000, and the search for luck has none.
fleet() {
  cat >fleet.uw <<'SPEC'
component Worker {
  states Waiting, Done
  step finish: Waiting -> Done
}
workers = [20]Worker()
goal done: workers.all(w, w is Done)
expect ok
SPEC
}

@test "a pass by luck says so in its verdict, in every format, and fails only with --strict" {
  exits 0 check luck.uw
  says 'luck.uw: ok, but only by luck'
  says 'delete, create can repeat for ever while unloaded goes unmet'
  exits 0 check luck.uw lucky-fleet.uw --format markdown
  says '2 of 2 checks ok, 2 only by luck'
  says '| ok, but only by luck | luck.uw |'
  says 'Ok, but only by luck: luck.uw'
  exits 0 check luck.uw --format html
  says '<span class="badge warning">ok, but only by luck</span>'
  exits 1 check luck.uw --strict --format json
  json '.results[0] | [.verdict, .luck, .warnings[].code]' '["ok","needed","passes-by-luck"]'
  exits 0 check luck.uw --strict --set patient=true --format json
  json '.results[0].luck' '"not_needed"'
  exits 1 check luck.uw --fairness weak --format json
  json '.results[0].luck' null
}

@test "JUnit and SARIF fail a pass by luck exactly with --strict" {
  exits 0 check luck.uw --format junit
  says 'failures="0"'
  exits 1 check luck.uw --strict --format junit
  says '<failure type="passes-by-luck"'
  exits 0 check luck.uw --format sarif
  json '.runs[0].results | map([.ruleId, .level])' '[["passes-by-luck","warning"]]'
  exits 1 check luck.uw --strict --format sarif
  json '.runs[0].results | map([.ruleId, .level])' '[["passes-by-luck","error"]]'
}

@test "luck is checked whatever the engine, however many states there are" {
  edit lucky-fleet.uw 's/i: 20/i: 7/'
  fleet
  local flags
  for flags in --engine=explicit --engine=symbolic --no-reduce; do
    exits 1 check new.uw --strict "$flags" --format json
    json '.results[0].luck' '"needed"'
  done
  exits 0 check fleet.uw --strict --engine=explicit --format json
  json '.results[0] | [.engine, .luck]' '["explicit","not_needed"]'
}

@test "a limit that ends the search for luck shows in the verdict, and --strict exits 3" {
  fleet
  exits 0 check fleet.uw --max-states 1000
  says 'fleet.uw: ok, but luck was not checked'
  says 'Stopped by --max-states before it was known whether this passes only by luck.'
  exits 3 check fleet.uw --max-states 1000 --strict --format junit
  says '<error type="luck-not-checked"'
  exits 3 test fleet.uw --max-states 1000 --strict --shard 1/1 --format json --output 1.json
  exits 3 merge 1.json --format text
  says 'expected ok, but luck was not checked, which --strict requires'
}

@test "test marks a pass by luck, and --strict fails it, also in shards" {
  with_expectations
  exits 0 test luck.uw
  says 'pass expect ok (3 states): ok, but only by luck pass'
  says '2 passed, 0 failed; 1 passed only by luck'
  exits 0 test luck.uw --format sarif
  json '.runs[0].results | map(.ruleId)' '["passes-by-luck"]'
  exits 1 test luck.uw --strict
  says 'expected ok, but it passes only by luck, which --strict rejects'
  says '1 passed, 1 failed'

  exits 1 test luck.uw --strict --shard 1/2 --format json --output 1.json
  exits 0 test luck.uw --strict --shard 2/2 --format json --output 2.json
  exits 1 merge 1.json 2.json --format text
  says 'FAIL expect ok (3 states): ok, but only by luck'
  exits 0 test luck.uw --shard 1/2 --format json --output 1.json
  refuses '--strict' merge 1.json 2.json
}

@test "compare says which side needs luck" {
  exits 0 compare luck.uw --with patient=true
  says '(whole file) ok, but only by luck ok unchanged'
  exits 0 compare luck.uw --set patient=true --with patient=false
  says 'The proposal is ok in every scenario, but not without luck.'
}

@test "a timed pass is clear of luck only if no fair loop is left in it" {
  exits 0 check luck.uw --timed --strict --set patient=true
  exits 3 check luck.uw --timed --strict
  says 'ok, but luck was not checked'
  says 'delete, create can repeat for ever while unloaded goes unmet, unless the durations rule that out'
  edit luck.uw 's/{ pod = true }/after 5s &/'
  exits 0 check new.uw --timed --strict
}

@test "the starter spec rejects luck" {
  exits 0 init
  exits 0 check starter.uw --format json
  json '.results[0].fairness' '"weak"'
}
