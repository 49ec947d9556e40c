#!/usr/bin/env bats
# The top of a finding: its title, cause, story, blame and workarounds.

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

scenarios=$project/scenarios

@test "the README's first command fits in 30 lines, and has none of the model's names" {
  cd "$project"
  "$UNWEDGE" compare scenarios/kmm-drain.uw --with fix=Merged >"$folder/out"
  cd "$folder"
  (($(wc -l <out) <= 30)) || complain "it has $(wc -l <out) lines"
  says 'Draining a node can hang: the unloader pod waits for the plugin'
  never_says 'kmm.unloader'
}

@test "--verbose adds the full trace, which Markdown has in a fold, beside the spec" {
  exits 1 check kmm-drain.uw
  never_says 'Wait cycle'
  exits 1 check kmm-drain.uw --verbose
  says 'Wait cycle'
  exits 1 check kmm-drain.uw --format markdown
  says "<details><summary>The full trace"
  says "<details><summary>The spec kmm-drain.uw</summary>"
  says 'component ConfigReconciler'
  says "unwedge $("$UNWEDGE" --version | grep -o '[0-9]*\.[0-9]*\.[0-9]*' | head -n 1)"
  says 'fix = TargetLabel'
}

@test "a spec's phrases are used for its instances, conditions, steps and remedies" {
  cat >phrased.uw <<'END'
component Door(other: Door) {
  states Shut, Ajar, Open
  var oiled = false
  /// {self} is unlatched.
  step unlatch: Shut -> Ajar
  step open: Ajar -> Open when other is Open
  /// kubectl delete door {self}
  remedy smash: Ajar -> Open
  /// Oil {self}, and push.
  remedy oil: Ajar -> Open { oiled = true }

  say state is Open as "{self} to open" else "{self} to close"
  say last_resort smash as "The door is lost."
  say caveat oil as "It drips."
}
doors = [i: 2]Door(doors[1 - i])
say self as "Getting in"
say doors[0] as "the front door"
goal inside: doors[0] is Open
END
  exits 1 check phrased.uw
  # shellcheck disable=SC2016  # The backticks are the report's.
  says 'Getting in can hang: the front door waits for `doors[1]` to open'
  says 'The front door is unlatched.'
  exits 1 check phrased.uw --format json
  json '.results[0].workarounds | map([.description, .risk, .last_resort])[1:3]' \
    '[["Oil doors[1], and push.","It drips.",null],["kubectl delete door DOORS_0","The door is lost.",true]]'
  exits 1 check phrased.uw --format markdown
  [[ $(grep -B1 '^Oil the front door' out) != *'```'* ]] || complain 'a sentence has a command box'
  edit phrased.uw 's/say caveat oil/say caveat grease/'
  refuses 'grease' check new.uw
}

@test "the blame is on the design: a wrong test, a merged event, a stale read and a lost race" {
  exits 1 check "$scenarios/drain/longhorn-pdb-outlives-node-manager.uw" --format json
  json '.results[0].summary.blame.text | test("longhorn.1..manager. tests .*pod.node..cordoned")' true
  exits 1 check "$scenarios/stale-reads/pvc-protection-misses-replaced-pod.uw"
  says 'gets several changes merged into one event'
  exits 1 check "$scenarios/graceful-shutdown.uw" --scenario shutdown
  says "can hang if the kubelet stops the container of the plugin's pod before the DRA plugin unprepares"
  cat >stale.uw <<'END'
var wanted = false
var deleted = false
cache seen = wanted
step want when !wanted && !deleted { wanted = true }
step clean_up when !seen && !deleted { deleted = true }
invariant kept: !(wanted && deleted)
END
  exits 1 check stale.uw --format json
  json '.results[0].summary.blame | [.line, (.text | test("stale read.*seen = false"))]' '[5,true]'
}

@test "a scale-down that would first need a surplus is not what a pod on a dead node waits for" {
  exits 1 check "$scenarios/non-graceful-shutdown.uw" --scenario power_loss --set fix=OutOfService \
    --set pod_tolerates_all=true --format json
  json '.results[0] | [.wait_cycle, .wait_chain[-1].step]' '[[],"node.kubelet.start"]'
}

@test "the shipped stories are short, have no wake-ups or tests, and their commands are fit for a shell" {
  exits 1 check "$scenarios" --format json
  json '[.results[] | select(.summary) | .summary.story | length] | sort | .[length / 2 | floor] <= 8' true
  # shellcheck disable=SC2016  # The variable is jq's.
  json '[.results[] | .trace as $trace | .summary.story[]? | $trace[.index] | select(.kind == "test" or (.step | endswith(".wake")))]' '[]'
  json '[.. | objects | .text?, .title?, .cause? | strings | select(test("\\{[a-z_]+\\}"))]' '[]'
  jq -r '.results[].workarounds[]? | ., .then // empty | .description | select(endswith(".") | not)' out | sort -u >commands
  (($(wc -l <commands) > 15))
  bash -n commands
  ! grep -E '(pod|node|patch [a-zA-Z]+) ([a-z_]+\.[a-z_.]+|node) ' commands || complain "a command has a name of the model's"
}

@test "no shipped finding is argued against with durations that its author did not write" {
  exits 1 check "$scenarios/kmm-drain.uw" --verbose
  never_says 'rule out'
  exits 1 check "$scenarios/zero-pods.uw" --scenario back_to_back --verbose
  says 'This ordering can happen with the declared durations.'
}

@test "a command has real names where they are bound, and the user's text stays one word" {
  cat >names.uw <<'END'
import "kubernetes/node"
import "kubernetes/object"
option key = "a; echo X"
node = Node()
label = Label(node, key)
app = ApiObject(finalizers: 1, kind: "Application", initially: Terminating)
audit app as object("applications.argoproj.io", "guestbook", namespace: "argocd")
/// kubectl annotate node NODE "note={key}" 'other={key}'
remedy annotate(key in ["it's $HOME"]) { label.remove() }
goal either: !label.present || !app.exists
END
  exits 1 check names.uw --format json
  jq -r '.results[0].workarounds[].description' out >commands
  kubectl() { printf '[%s]' "$@" && echo; }
  # shellcheck source=/dev/null
  source commands >out
  says '[label][node][NODE][a; echo X-]'
  says '[patch][Application][guestbook][-n][argocd]'
  says "[note=it's \$HOME][other=it's \$HOME]"
}

@test "a mark that turns the direction of the text is spelt out" {
  printf 'var a = false\n/// abc\xe2\x80\xaedef\ngoal g: a\n' >turned.uw
  local format
  for format in markdown html; do
    exits 1 check turned.uw --format "$format"
    says abc
    never_says $'\xe2\x80\xae'
  done
}

@test "a budget is no reason to say that no teardown order is safe" {
  printf '%s\n' 'import "kubernetes/'{drain,deployment,disruption-budget}'"' 'nodes = [3]Node()' \
    'web = [i: 3]Pod(nodes[i], owner: ReplicaSet, initially: i < 2 ? Running : Gone)' \
    'app = Deployment(web, replicas: 2)' 'pdb = DisruptionBudget(web, min_available: 1)' \
    'drain = Drain(nodes[0], web)' 'goal drained: drain.done' >budget.uw
  exits 0 check budget.uw
  exits 0 graph budget.uw --format text
  never_says 'No teardown order is safe'
}
