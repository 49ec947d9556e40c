#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016  # helpers.bash sets $project, and the backticks are Markdown.

load helpers

# docs CODE ARGS...: runs a copy of scripts/docs, whose project is the test's folder.
docs() {
  local code=0
  UNWEDGE=$UNWEDGE scripts/docs "${@:2}" >out 2>err || code=$?
  ((code == $1)) || complain "scripts/docs ${*:2}: exit code $code, not $1"
}

make_project() {
  mkdir -p docs scenarios/deep
  cp -R "$project/scripts" .
  cat >scenarios/deep/lamp.uw <<'SPEC'
// A lamp | stays <dark>.
// Pattern: Circular wait
// Report: https://github.com/acme/lamps/issues/12
// Source: https://example.com/manual/wiring/

option watts = 0
var on = false
step light when !on && watts > 0 { on = true }
scenario night {
  goal lit: on
  expect deadlock of lit at light
  expect ok with watts = 40
  expect ok with watts = 60
}
SPEC
  printf '\xef\xbb\xbf// All is well.\r\n// Pattern: None\r\n\r\nvar on = true\r\ngoal lit: on\r\nexpect ok\r\n' \
    >'scenarios/bare file.uw'
}

page_has() { grep -qxF "$1" docs/incidents.md || complain "the page lacks: $1 $(cat docs/incidents.md)"; }

@test "scripts/docs lists each incident with its pattern, verdicts and report" {
  make_project
  docs 0
  page_has '| [deep/lamp](#deeplamp) | Circular wait | deadlock, ok | [lamps 12](<https://github.com/acme/lamps/issues/12>) |'
  page_has 'A lamp \| stays \<dark\>.'
  page_has '| night | `deadlock of lit at light` | the defaults |'
  page_has '| night | `ok` | `watts = 40`<br>`watts = 60` |'
  has docs/incidents.md 'See [wiring](<https://example.com/manual/wiring/>).'
  page_has '| [bare file](#bare-file) | None | ok |  |'
  page_has '[Scenarios](../scenarios/bare%20file.uw). No public report.'
}

@test "scripts/docs --check notices either stale page, and writes nothing" {
  make_project
  docs 0
  docs 0 --check
  sed -i 's/watts = 60/watts = 75/' scenarios/deep/lamp.uw
  docs 1 --check
  has err 'docs/incidents.md is stale'
  has docs/incidents.md 'watts = 60'
  docs 0
  echo more >>docs/library.md
  docs 1 --check
  has err 'docs/library.md is stale'
}

@test "scripts/docs refuses a scenario with no header, or whose expectation fails" {
  make_project
  docs 0
  cp docs/incidents.md before.md
  sed -i 's/watts = 60/watts = 0/' scenarios/deep/lamp.uw
  docs 2
  has err 'unwedge test scenarios does not pass'
  sed -i '/with watts = 0/d; /Pattern:/d' scenarios/deep/lamp.uw
  docs 2
  has err 'scenarios/deep/lamp.uw must open with'
  cmp before.md docs/incidents.md
}
