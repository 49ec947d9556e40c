#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016  # helpers.bash sets $project, and the backticks are in messages.

load helpers

# finds "CODE:LINE ..." [ARGS...]: the warnings for those paths, or for the spec on standard input.
finds() {
  local wanted=$1
  shift
  exits 0 lint "${@:--}" --format json
  json '[.warnings[] | "\(.code):\(.line)"] | join(" ")' "\"$wanted\""
}

readonly sound='var done = false step finish when !done { done = true } goal finished: done'
readonly servers='component S { states Up, Down step stop: Up -> Down } a = S() b = S() goal g: a is Down'

@test "our own files have no warning" {
  local folders=("$project"/{examples,specs,scenarios} "$project"/tests/*/) kept=() each
  for each in "${folders[@]}"; do
    # The specs of these are wrong on purpose.
    [[ $each =~ /tests/(cli|system)/$ || -z $(find "$each" -name '*.uw' -print -quit) ]] || kept+=("$each")
  done
  exits 0 lint --strict "${kept[@]}"
  exits 0 init starter.uw
  exits 0 lint --strict starter.uw
}

@test "a warning fails only --strict, and is in every format" {
  printf '%s\n' "$sound" 'var seen = false on finish { seen = true }' >a.uw
  exits 0 lint a.uw
  says '1 file, no errors, 1 warning'
  has err "a.uw:2:5: warning: 'seen' is never read [never-read]"
  exits 1 lint a.uw --strict --format sarif
  json '.runs[0].results[] | [.ruleId, .level, .locations[0].physicalLocation.region.endColumn]' '["never-read","warning",9]'
  exits 0 lint a.uw --format junit
  says 'failures="0"'
  says 'is never read'
  exits 1 lint a.uw --strict --format junit
  says '<failure type="never-read"'
  echo 'step s when nonsense' >b.uw
  refuses '[unknown-name]' lint --strict a.uw b.uw
}

@test "variables that are never written or never read" {
  finds 'never-written:2 never-written:3 never-read:4 never-read:5 never-written:6' <<END
$sound
var fixed = true finish needs fixed && reset && c is A
var reset = true on finish { reset = true; unread = true }
var unread = false
cache stale = done
component C { states A, B } c = C()
END
}

@test "any use by any copy clears a variable" {
  finds '' <<END
$sound
var a = oneof(true, false) var b = false on finish { if a { b = true } }
var c = false remedy r when b { c = true } fault f when c { d[1] = true }
var d = [3]false reconciler w watches d { step pass }
component C(on: bool) { var x = false if on { step s when !x { x = true } } } cs = [i: 2]C(i == 1)
component O { var up = true step s { up = false } audit up as presence() } o = O()
END
}

@test "steps that can never be enabled" {
  finds 'never-enabled:3 never-enabled:4 never-enabled:5 never-enabled:6 never-enabled:7 never-enabled:10' <<END
$sound states A, B, C var n: 0..3 = 0
step go: A -> B when n < 3 { n = n + 1 }
step unreached: C -> A
step both when done && !done
step crossed: A -> B when state == B
step beyond when n > 3
process p { step stuck when false
  step later }
process q { if state == C {
  step inside } }
step counted when n == 3
END
  has err 'this is never so: state is C'
}

@test "what only some options bring to life gets no warning" {
  finds '' <<END
enum Fix { None, Early, Late } option fix: Fix = None
option a = false option b = false option nodes = 1
$sound
var mended = false step mend when fix == Late && a && b { mended = true }
step large when nodes > 40 && mended
invariant strict: !a || !mended
END
  finds '' <<END
option grace = 30s option kind = "pod" $sound
step at_once when grace == 0s && kind == "job"
END
  finds '' <<END
$(printf 'option o%s = false ' {1..12}) $sound
step rare when o1 && o5 && o12 && !o2
option outer = false if outer { option inner = false finish needs !inner || x } var x = false on rare { x = true }
END
  finds 'never-enabled:2' <<<"option a = false option n = 2 $sound"$'\nstep s when a && n > 1 && !a'
}

@test "constant properties, and scenarios with no expect" {
  finds 'constant-property:2 constant-property:3 constant-property:4 no-expect:6' <<END
$sound var n: 0..3 = 0 on finish { n = 1 }
invariant typed: n <= 3
goal either: done || !done
reachable folded: 1 > 2
invariant earned: n != 2
scenario untested {}
scenario tested { expect ok }
END
  finds '' <<<"$sound expect ok scenario inherits {}"
}

@test "a circle of needs is told once, as a chain" {
  finds 'needs-circle:2' <<END
$servers
a.stop needs b is Down
b.stop needs a is Down
step later when a is Down
END
  has err 'these steps wait in a circle: a.stop -> b.stop -> a.stop'
  has err 'hint: a.stop needs b is Down, b.stop needs a is Down'
  finds 'needs-circle:2' <<END
$servers option ordered = false expect deadlock with ordered = true
if ordered { a.stop needs gone } var gone = false
process p { step wait when a is Down step remove { gone = true } }
END
  has err 'a.stop -> remove -> wait -> a.stop'
}

@test "a circle that closes after a crash" {
  local spec='component S { states Up, Down fault crash: Up -> Down step start: Down -> Up } a = S() b = S()
    a.start needs b is Up b.start needs a is Up goal g: a is Up'
  finds 'needs-circle:2' <<<"$spec allow a.crash allow b.crash"
  has err 'after a.crash, b.crash, these steps wait'
  finds '' <<<"$spec allow a.crash"
}

@test "needs that only order steps are no circle" {
  finds '' <<<"$servers a.stop needs b is Down b.stop needs a is Up"
  finds '' <<<"$servers a.stop needs b is Down b.stop needs a is Down step kill { b.state = Down }"
  finds '' <<<'var a = true var b = false goal g: a step ping { a = false; b = true } step pong { a = true; b = false }
    ping needs a pong needs b'
}

@test "the library's insides get no warning" {
  finds '' <<<'import "kubernetes/pod" node = Node() pod = Pod(node) goal up: pod.ready'
}

@test "an imported file is judged only beside its importers, and by all of them" {
  mkdir specs
  printf '%s\n' 'var wanted = false var done = false step work when wanted { done = true }' \
    'var spare = false on work { spare = true }' >specs/parts.uw
  finds '' specs
  echo 'import "parts.uw" goal idle: !done' >specs/idle.uw
  echo 'import "../specs/parts.uw" scenario idle { goal g: !done expect ok }
    scenario busy { step ask { wanted = true } goal g: done expect ok }' >specs/busy.uw
  finds '' specs/idle.uw
  finds '' specs/idle.uw specs/parts.uw
  finds 'never-read:2' specs
  finds '' specs --scenario idle
}

@test "lint:ignore accepts a warning on its own line or the next" {
  finds 'never-read:7 never-read:10 bad-ignore:11 bad-ignore:12' <<END
$sound
// lint:ignore never-read,never-written Kept for the trace.
/// Described.
var a = false
var b = false //lint:ignore never-read,never-written
// lint:ignore never-written
var c = false
// lint:ignore never-read
component C { step s { x = true }
  var x = false } i = C()
// lint:ignore never-raed
// lint:ignore
END
  has err "did you mean 'never-read'?"
}
