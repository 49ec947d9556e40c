#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

between() { json "[.dependencies[] | select([.from, .to, .kind] == $1) | [.step, .condition]]" "$2"; }

@test "conditions and writes that cross components are drawn, and remedies are not" {
  exits 0 graph kmm-drain.uw --set fix=DelayUnloader --format json
  json '[.components[].name]' '["","node","config","plugin","unloader","modules","configs"]'
  between '["configs","plugin","needs"]' '[["start_unloader","plugin is Gone"]]'
  between '["unloader","plugin","needs"]' '[["unload","plugin is Gone"],["fail","plugin is not Gone"]]'
  between '["unloader","node","writes"]' '[["unload",null]]'
  json '[.dependencies[] | select(.from == .to or .from == "node")]' '[]'
}

@test "a fleet is one node with a count" {
  exits 0 graph "$project/tests/bench/fleet-drain.uw" --set size=2000
  says 'flowchart LR c0["nodes × 2000<br>Node"] c0 -->|"cordon'
  (($(wc -l <out) == 3))
  exits 0 graph "$project/tests/bench/philosophers.uw" --format json
  between '["diners","forks","needs"]' \
    '[["take_left","forks[*].free"],["take_right","forks[*].free"],["add_right","forks[*].free"],["add_left","forks[*].free"]]'
}

@test "the parts of a built-in component share its box, and the user's own do not" {
  echo 'import "kubernetes/pod" component Host { node = Node() pod = Pod(node) } host = Host()' >host.uw
  exits 0 graph host.uw --format json
  json '[.components[].name]' '["host","host.node","host.pod"]'
  json 'any(.dependencies[]; .from == "host.pod" and .to == "host.node" and (.step | startswith("gc.")))' true
}

@test "with several scenarios, the file is drawn as it stands unless one is chosen" {
  edit teardown.uw 's/^scenario idle {/& spare = Plugin()/'
  exits 0 graph new.uw
  never_says spare
  exits 0 graph new.uw --scenario idle
  says spare
  refuses 'nothing to draw' graph - <<<'component C { var x = false }'
}

@test "Graphviz shows the user's text as it is" {
  cat >odd.uw <<'END'
component Box(label: string) { var full = false }
boxes = [i: 2]Box(label: "x")
step fill when boxes.exists(b, b.full && b.label != "&lt;\N")
END
  exits 0 graph odd.uw --format dot
  dot -Tsvg out >picture.svg
  has picture.svg '&amp;&amp; b.label != &quot;&amp;lt;\N&quot;)'
}

chain() {
  cat <<'END'
component Part { states Running, Gone step stop: Running -> Gone }
driver = Part() plugin = Part() pods = [2]Part() bystander = Part()
pods.stop needs plugin is Running
driver.stop needs plugin is Gone
END
}

@test "what is relied on outlasts its user, and what is waited for goes first" {
  chain >chain.uw
  exits 0 graph chain.uw --format json
  json .teardown '{"order":[["pods[0]","pods[1]"],["plugin"],["driver"]],"conflict":[]}'
  exits 0 graph chain.uw --format text
  says 'Safe teardown order: 1. pods[0], pods[1] 2. plugin 3. driver'
  exits 0 graph chain.uw
  says '%% 2. plugin'
  exits 0 graph chain.uw --format dot
  says '// 2. plugin'
  dot -Tsvg out >picture.svg
}

@test "with no safe order, the fewest dependencies that rule every one out are named" {
  { chain && echo 'pods[1].stop needs bystander is Gone bystander.stop needs driver is Gone'; } >ring.uw
  exits 0 graph ring.uw --format json
  json '[.teardown.order, (.teardown.conflict | length)]' '[null,4]'
  echo 'driver.stop needs pods[0] is Running' >>ring.uw
  exits 0 graph ring.uw --format json
  json '[.teardown.conflict[] | [.first, .then, .line]]' '[["driver","pods[0]",6],["pods[0]","plugin",3],["plugin","driver",4]]'
  exits 0 graph ring.uw --format text
  says 'These 3 dependencies rule every one out: driver before pods[0], since driver.stop needs pods[0] is Running'
}

@test "a chain within an array is an order, and only a needs sets one" {
  { chain | head -1 && echo 'row = [3]Part() for i in 1..2 { row[i].stop needs row[i - 1] is Gone }'; } >row.uw
  exits 0 graph row.uw --format json
  json .teardown.order '[["row[0]"],["row[1]"],["row[2]"]]'
  exits 0 graph kmm-drain.uw --format json
  json .teardown null
}

@test "a file that is whole only with a scenario asks for one" {
  refuses '--scenario' graph "$project/scenarios/suspended-job.uw"
  exits 0 graph "$project/scenarios/suspended-job.uw" --scenario preempted
}
