#!/usr/bin/env bats
# Rules, controllers and the library's guard rails, as a user meets them.
# shellcheck disable=SC2154

load helpers

@test "a reconciler's refused write is in the trace and in the explanation, and replays" {
  local spec=$project/scenarios/uninstall/kmm-namespace-forbids-unloader.uw
  exits 1 check "$spec" --verbose
  says '[refusal] ns refuses kmm.unloader.create(). Nothing can be created in a namespace once it is being deleted.'
  says 'kmm.nmc_reconciler.create_unloader is refused, and waits for ns is Active (for ns'
  exits 1 check "$spec" --format json
  json '.results[0].trace[-1] | [.step, .kind]' '["kmm.nmc_reconciler.creation_refused","refusal"]'
  cp out saved.json
  exits 0 replay "$spec" saved.json
  never_says 'no longer'
}

@test "so is that of a step that only waits, and a replay sees when it is no longer refused" {
  cat >hook.uw <<'EOF'
import "kubernetes/admission"
configuration = ApiObject()
webhook = Webhook(configuration, backend_up: false)
object = ApiObject(admits_delete: webhook.admits)
step delete when object.exists { object.delete() }
goal gone: !object.exists
EOF
  exits 1 check hook.uw --format json
  json '.results[0].trace | map([.step, .kind, .description])' '[["delete","refusal","webhook refuses object.delete()."]]'
  cp out saved.json
  exits 0 replay hook.uw saved.json
  edit hook.uw 's/backend_up: false/backend_up: true/'
  exits 1 replay new.uw saved.json
  says 'it is no longer refused'
}

@test "assigning inner state names the action, in lint and in check" {
  cat >inner.uw <<'EOF'
import "kubernetes/pod"
node = Node()
step reboot when node is Up { node.state = Booting }
step cordon when !node.cordoned { node.cordoned = true; node.no_schedule_taint = true }
invariant any: node.up || node.ready
EOF
  exits 0 lint inner.uw
  has err 'call node.reboot(), node.power_off() or node.power_on()'
  has err 'hint: call node.cordon() '
  [[ $(grep -c 'inner-state' err) == 2 ]]
  exits 0 check inner.uw --format json
  json '[.results[0].warnings[] | select(.code == "inner-state")] | length' 2
  edit inner.uw 's|^step reboot.*|& // lint:ignore inner-state|'
  exits 0 check new.uw --format json
  json '[.results[0].warnings[] | select(.code == "inner-state")] | length' 1
}

@test "real names reach the workaround, unless they are patterns or unfit for a shell" {
  cat >named.uw <<'EOF'
import "kubernetes/namespace"
option name = "guestbook"
ns = Namespace(name: "argocd")
app = ApiObject(finalizers: 1, kind: "Application", namespace: ns, name: name)
step delete when app is Present { app.delete() }
goal gone: !app.exists
EOF
  exits 1 check named.uw
  says 'kubectl patch Application guestbook -n argocd --type=merge'
  exits 1 check named.uw --set 'name=a; echo X'
  never_says 'Application a; echo'
}

@test "real names bind an audit log, with no audit line" {
  cat >named.uw <<'EOF'
import "kubernetes/namespace"
ns = Namespace()
app = ApiObject(kind: "ConfigMap", namespace: ns, name: "settings")
step delete when app.exists { app.delete() }
goal gone: !app.exists
EOF
  request() {
    jq -nc --arg verb "$1" --argjson code "$2" --arg second "$3" '{kind: "Event", apiVersion: "audit.k8s.io/v1",
      level: "RequestResponse", stage: "ResponseComplete", auditID: $second, verb: $verb, user: {username: "admin"},
      objectRef: {resource: "configmaps", namespace: "prod", name: "settings"}, responseStatus: {code: $code},
      requestReceivedTimestamp: "2025-01-01T00:00:0\($second).000000Z",
      stageTimestamp: "2025-01-01T00:00:0\($second).100000Z",
      responseObject: (if $verb == "create" then {kind: "ConfigMap", metadata: {name: "settings", uid: $second}}
        else {kind: "Status", status: "Success"} end)}'
  }
  { request create 201 1 && request delete 200 2; } >deleted.jsonl
  exits 0 conform named.uw --audit-log deleted.jsonl
  { cat deleted.jsonl && request create 201 3; } >recreated.jsonl
  exits 1 conform named.uw --audit-log recreated.jsonl
}

@test "a scenario sets an option, and the command line still wins" {
  cat >set.uw <<'EOF'
option works = true
var done = false
step finish when works { done = true }
goal finished: done
scenario broken {
  set works = false
  expect deadlock
  expect ok with works = true
}
scenario usual { expect ok }
EOF
  exits 0 test set.uw
  exits 0 check set.uw --scenario broken --set works=true
  says 'with works = true'
  edit set.uw 's/set works/set work/'
  refuses "did you mean 'works'?" check new.uw
  edit set.uw 's/set works = false/set works = 3/'
  refuses "takes false or true, not '3'" check new.uw
}

@test "an alias lets a saved trace replay after a rename" {
  printf '%s\n' 'component C { var on = false; step go when !on { on = true } }' 'before = [1]C()' \
    'invariant off: !before[0].on' >first.uw
  exits 1 check first.uw --format json --output saved.json
  edit first.uw 's/before/after/g'
  exits 1 replay new.uw saved.json
  echo 'alias before = after' >>new.uw
  exits 0 replay new.uw saved.json
  echo 'alias gone = nowhere' >>new.uw
  refuses "nothing is named 'nowhere'" check new.uw
}

@test "an alias of none lets a saved trace replay after a variable is added, and no other change is passed over" {
  printf '%s\n' 'import "kubernetes/pod"' 'node = Node()' 'pod = Pod(node, has_finalizer: true)' \
    'var choice: bool = oneof(true, false)' 'step drop when !pod.terminating { pod.delete() }' \
    'goal gone: !pod.exists' >new.uw
  exits 1 check new.uw --format json --output saved.json
  exits 0 replay new.uw saved.json
  printf '%s\n' 'var dropped = false' 'on drop { dropped = true }' >>new.uw
  exits 1 replay new.uw saved.json
  echo 'alias none = dropped' >>new.uw
  exits 0 replay new.uw saved.json
}

@test "a step with a binder is named as reports print it, and an argument can go through an array" {
  cat >names.uw <<'EOF'
import "kubernetes/finalizer"
component Pair { objects = [2]ApiObject() }
pairs = [1]Pair()
parent = ApiObject(finalizers: 1)
cleaner = FinalizerController(parent, deletes: pairs.objects)
step delete when parent is Present { parent.delete() }
cleaner.delete(pairs[0].objects[0]) needs !pairs[0].objects[1].exists
invariant in_order: pairs[0].objects[0].exists || !pairs[0].objects[1].exists
goal gone: !parent.exists
EOF
  exits 0 check names.uw
  edit names.uw 's/^cleaner.delete([^)]*)/cleaner.delete(parent)/'
  refuses 'the steps of that name are cleaner.delete(pairs[0].objects[0])' check new.uw
  edit names.uw 's/needs !pairs\[0\]/needs !pairs/'
  refuses 'an index would be unclear' check new.uw
}

@test "a controller that is miswired is refused, with the way to mend it" {
  try() {
    printf '%s\n' 'import "kubernetes/pod"' 'node = Node()' 'var flag = false' "$2" 'goal g: flag' >wrong.uw
    refuses "$1" check wrong.uw
  }
  try "write 'var flag of OBJECT'" 'controller c { step s { flag = true } }'
  try 'a controller cannot run in an instance of Node' 'controller c in node { step s }'
  try "'watches' lines stand inside its braces" 'controller c watches node { step s }'
  try "'old' can only stand after" 'controller c { if old(flag) { step s } }'
  try "both 'old' and 'live'" 'controller c { watches node when live(old(flag)) }'
  try 'cannot also read' 'controller c { step s { if live(flag) { node.cordon() } } }'
  try 'declare it first' 'pod = Pod(Node())'
  try 'it has no events' 'controller c { watches live(flag) }'
  try 'the instance that it is declared in' 'component C { var v = false; controller c { watches self } } x = C()'
  try 'or another controller' 'var m of a = true; controller a { step s } controller b while m { step t }'
  try 'at least one worker' 'controller c workers 0 { step s }'
  try 'expected an action, found a bool' 'refuse node.cordoned when flag'
  try 'without brackets' 'refuse node.cordon() when flag'
}
