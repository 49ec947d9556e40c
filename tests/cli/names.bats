#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

write_spec() {
  cat >spare.uw <<'END'
component Node { var ready = false  step boot when !ready { ready = true } }
component Unused(node: Node) {
  step wait when node.raedy
}
node = Node()
goal up: node.ready
expect ok
END
}

@test "lint warns of an unknown name in a component that nothing uses" {
  write_spec
  exits 0 lint spare.uw
  has err "spare.uw:3:23: warning: Node has no member 'raedy' [unknown-member]"
  has err "did you mean 'ready'?"
  exits 1 lint spare.uw --strict --format json
  json '[.warnings[].code]' '["unknown-member"]'
}

@test "check warns of it once, and keeps its verdict" {
  write_spec
  echo 'scenario a {} scenario b {}' >>spare.uw
  exits 0 check spare.uw
  says "spare.uw:3: Node has no member 'raedy'; did you mean 'ready'?"
  exits 0 check spare.uw --format json
  json '[.results[] | [.verdict, .warnings[].code]]' '[["ok","unknown-member"],["ok"]]'
}

@test "lint:ignore silences it" {
  write_spec
  edit spare.uw 's|raedy|& // lint:ignore unknown-member Not written yet.|'
  exits 0 lint new.uw --strict
  exits 0 check new.uw
  never_says raedy
}

@test "it is an error once the component is used" {
  write_spec
  echo 'used = Unused(node)' >>spare.uw
  refuses "spare.uw:3:23: error: Node has no member 'raedy'" check spare.uw
}

@test "a file may lean on a name that one of its importers declares" {
  mkdir specs
  echo 'component Part { def late = deadline > 1s && hurry }' >specs/parts.uw
  echo 'import "parts.uw" option deadline = 2s var on = false step go { on = true } goal g: on expect ok' >specs/whole.uw
  exits 0 lint specs --format json
  json '[.warnings[].message]' "[\"unknown name 'hurry'\"]"
}

@test "names that are too deep to check are not passed over in silence" {
  {
    echo 'var on = false step go { on = true } goal g: on expect ok'
    echo 'component Unused {'
    for ((i = 0; i < 2000; i++)); do echo "def d$i = d$((i + 1))"; done
    echo 'def d2000 = self def last = d0.missing }'
  } >deep.uw
  exits 0 lint deep.uw --format json
  json '[.warnings[].code]' '["names-not-checked"]'
}
