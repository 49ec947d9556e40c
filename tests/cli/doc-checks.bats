#!/usr/bin/env bats
# The checks of the manual must be able to fail.
# shellcheck disable=SC2154,SC2016  # helpers.bash sets $project, and the backticks are Markdown.

load helpers

# page_gives CODE CHECK LINE...
page_gives() {
  local code=0 check=("$project/tests/docs/$2.sh")
  [[ $2 != commands ]] || check+=("$UNWEDGE")
  printf '%s\n' "${@:3}" >page.md
  "${check[@]}" page.md >out 2>err || code=$?
  ((code == $1)) || complain "exit code $code, not $1"
}

@test "a page's commands are run, with the files that it gives" {
  page_gives 0 commands '<!-- file: a.uw -->' '```uw' 'var on = false' 'goal lit: on' '```' \
    '<!-- not run: it needs a cluster -->' '```sh' 'false' '```' \
    '```console' '$ unwedge check a.uw  # exits 1' 'a.uw: ... lit' '$ unwedge --version |' '  tr a-z A-Z' UNWEDGE '```'
  says '2 commands'
}

@test "a wrong exit code, wrong output or an unmarked block fails the page" {
  page_gives 1 commands '```console' '$ unwedge check examples/kmm-drain.uw' '```'
  has err 'page.md:2: expected exit code 0, but got 1'
  page_gives 1 commands '```console' '$ echo one two' two one '```'
  has err 'page.md:4: "one" is not next'
  page_gives 1 commands '```sh' 'unwedge init' '```'
  has err 'make this a console block'
}

@test "a link needs its file and its heading" {
  printf '%s\n' '# The `ok` verdict, at last' '## Twice' '## Twice' '```' '# Comment' '```' >'other page.md'
  page_gives 0 links '[a](other%20page.md#the-ok-verdict-at-last) [b](<other page.md#twice-1>) `[c](code)`'
  page_gives 1 links '[a](absent.md)' '[b](other%20page.md#comment)' '[c](#nowhere)'
  says '3 links, of which 3 are broken'
}
