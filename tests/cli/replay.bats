#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

save() { "$UNWEDGE" "$@" --format json --output result.json 2>/dev/null || [[ -s result.json ]]; }

@test "a trace replays against its own spec, wherever the lines have moved" {
  save check kmm-drain.uw
  edit kmm-drain.uw '1i // A new line.'
  exits 0 replay new.uw result.json --format json
  json '[.schema, (.replays[0] | .steps, .steps_replayed, .divergence, .finding_stands)]' '[1,6,6,null,true]'
}

@test "every kind of finding replays and stands" {
  for spec in create-delete-loop luck overflow timeout gpu-reboot crossed-budgets; do
    save check "$spec.uw" --fairness weak
    exits 0 replay "$spec.uw" result.json --format json
    json '[.replays[].finding_stands] | unique' '[true]'
  done
}

@test "the traces of test replay, each with its own options" {
  save test kmm-drain.uw create-delete-loop.uw
  exits 0 replay kmm-drain.uw result.json --format json
  json '[.replays[] | [.saved_verdict, .options.fix, .finding_stands]]' \
    '[["deadlock",null,true],["deadlock","DelayUnloader",true],["violation","DropStatusEarly",true]]'
  refuses 'several files' replay luck.uw result.json
}

@test "other findings, and a finding so far, replay" {
  echo 'var a = false var b = false step x { a = true } step y { b = true } invariant p: !a invariant q: !b' >two.uw
  save check two.uw --keep-going
  exits 0 replay two.uw result.json --format json
  json '[.replays[].property]' '["p","q"]'
  save check endless.uw --set trap=true --max-states 500
  exits 0 replay endless.uw result.json
  says 'moving is out of reach'
}

@test "a step that is gone gets a suggestion" {
  save check teardown.uw
  edit teardown.uw 's/\bexit\b/terminate/'
  exits 1 replay new.uw result.json
  says "plugin.exit: it no longer exists; did you mean 'plugin.terminate'?"
  edit teardown.uw 's/scenario drain/scenario drains/'
  exits 1 replay new.uw result.json
  says "The scenario no longer exists; did you mean 'drains'?"
}

@test "a step that is not enabled names the false condition and its line" {
  save check teardown.uw
  exits 1 replay teardown.uw result.json --set fix=Reorder
  says 'Step 2, plugin.exit: it is not enabled: its condition `pod is Gone'
  says 'at teardown.uw:32'
}

@test "a test with another outcome, or a process at another step, diverges" {
  save check kmm-drain.uw
  edit kmm-drain.uw 's/if unloader is Succeeded/if unloader is Absent/'
  exits 1 replay new.uw result.json
  says 'Step 4, configs.reconcile.if: it is not enabled: the test unloader is Absent is now true.'
  edit kmm-drain.uw 's/step read/step wait &/'
  exits 1 replay new.uw result.json
  says 'the process configs.reconcile is at configs.wait'
}

@test "a step that changes something else diverges" {
  save check teardown.uw
  edit teardown.uw 's/{ draining = true }/{ pod.failed = true }/'
  exits 1 replay new.uw result.json --format json
  json '.replays[0].divergence | [.kind, .index, .step, .message]' \
    '["other_changes",0,"begin","it changes something else. No longer: draining = true. Now: pod.failed = true."]'
}

@test "steps that share a name and their changes are all followed" {
  cat >twins.uw <<'END'
var broken = false
process p { either { step go step idle } or { step go step smash { broken = true } } }
invariant whole: !broken
END
  save check twins.uw
  exits 0 replay twins.uw result.json
  says 'still stands'
}

@test "the saved start is used, and a new choice of starts is searched" {
  echo 'var a = oneof(false, true) var b = true var bad = false step go when a && b { bad = true } invariant good: !bad' >start.uw
  save check start.uw
  edit start.uw 's/var b = true/var b = oneof(false, true)/'
  exits 0 replay new.uw result.json
  edit start.uw 's/oneof(false, true)/false/'
  exits 1 replay new.uw result.json
  says 'It starts with a = true, and the spec no longer can.'
}

@test "a trace may replay though its finding is gone" {
  save check kmm-drain.uw
  exits 0 replay kmm-drain.uw result.json --set fix=TargetLabel
  says 'no longer stands: from there, unloaded is now met'
  save check timeout.uw
  edit timeout.uw 's/succeeds: !failed/succeeds: true/'
  exits 0 replay new.uw result.json
  says 'the invariant succeeds is now true there'
  save check luck.uw --fairness weak
  exits 0 replay luck.uw result.json --set patient=true --format json
  json '.replays[0].finding_stands' false
}

@test "a fault is no way out of a saved hang, and must still be allowed" {
  echo 'var down = false fault fail { down = true } fault heal { down = false } allow fail allow heal goal up: !down' >faults.uw
  save check faults.uw
  exits 0 replay faults.uw result.json
  says 'still stands'
  edit faults.uw 's/allow fail//'
  exits 1 replay new.uw result.json
  says 'does not allow this fault'
}

@test "a timeout is enabled only in an end of the system without timeouts" {
  save check timeout.uw
  exits 1 replay timeout.uw result.json --set answers=true
  says 'give_up: it is not enabled: a timeout waits until nothing else can make progress'
}

@test "a limit leaves the finding undecided" {
  save check endless.uw --set trap=true --max-states 500
  edit endless.uw '/^step turn/s/ when !stuck//'
  exits 3 replay new.uw result.json --max-states 500 --format json
  json '.replays[0] | [.incomplete, .finding_stands]' '[true,null]'
}

@test "a result may come from standard input, or from PowerShell" {
  save check teardown.uw
  exits 0 replay teardown.uw - <result.json
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' result.json; } >marked.json
  exits 0 replay teardown.uw marked.json
  iconv -f UTF-8 -t UTF-16LE marked.json >wide.json
  exits 0 replay teardown.uw wide.json
}

@test "a file that is not a result with a trace is refused" {
  save check teardown.uw
  refuses 'it is empty' replay teardown.uw - </dev/null
  refuses 'is not JSON' replay teardown.uw - < <(head -c 300 result.json)
  refuses 'the file should be an object' replay teardown.uw - <<<'[]'
  refuses 'has schema 2' replay teardown.uw - < <(jq '.schema = 2' result.json)
  refuses 'results[0].trace[1].step should be a string' replay teardown.uw - < <(jq '.results[0].trace[1].step = 7' result.json)
  refuses 'nested too deeply' replay teardown.uw - < <(printf '%0100000d' 0 | tr 0 '[')
  refuses 'cannot read absent.json' replay teardown.uw absent.json
  refuses 'Is a directory' replay teardown.uw .
  refuses 'the spec comes first' replay result.json teardown.uw
  refuses "no option named 'other'" replay teardown.uw result.json --set other=1
  refuses "no scenario named 'other'" replay teardown.uw result.json --scenario other
  save check teardown.uw --set fix=Reorder
  refuses 'has no trace' replay teardown.uw result.json
}

@test "results that release 0.1.0 saved still replay" {
  exits 0 replay kmm-drain.uw "$project/tests/cli/saved/kmm-drain-0.1.0.json" --format json
  json '[.replays[].finding_stands]' '[true]'
  exits 0 replay "$project/scenarios/kmm-drain.uw" "$project/tests/cli/saved/library-kmm-drain-0.1.0.json" --format json
  json '[.replays[].finding_stands]' '[true]'
}

# One finding to a line, cut down to what replay reads.
@test "what release 0.1.0 found in each shipped scenario still replays" {
  local saved=$project/tests/cli/saved/scenarios-0.1.0.jsonl file
  jq --slurp '{schema: 1, results: .}' "$saved" >result.json
  for file in $(jq -r .file "$saved" | uniq); do
    jq --arg file "$file" '.results |= map(select(.file == $file))' result.json >one.json
    exits 0 replay "$project/$file" one.json --format json
    json '[.replays[].finding_stands]' "$(jq -c '[.results[] | true]' one.json)"
  done
}
