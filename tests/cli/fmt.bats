#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

readonly messy='var  up=true // Kept.' tidy='var up = true // Kept.'

@test "our own files are formatted" {
  exits 0 fmt --check "$project"/{examples,model,specs,scenarios,tests}
}

@test "fmt rewrites and lists the files that change, and touches no other" {
  mkdir -p specs/deep
  echo "$messy" >'specs/deep/a b.uw'
  echo "$tidy" >specs/tidy.uw
  touch -d 2001-01-01 specs/tidy.uw
  before=$(stat -c '%i %Y' specs/tidy.uw)
  exits 1 fmt --check specs
  [[ $(<out) == 'specs/deep/a b.uw' && $(<'specs/deep/a b.uw') == "$messy" ]]
  exits 0 fmt specs
  [[ $(<out) == 'specs/deep/a b.uw' && $(<'specs/deep/a b.uw') == "$tidy" ]]
  [[ $(stat -c '%i %Y' specs/tidy.uw) == "$before" && $(ls -A specs/deep) == 'a b.uw' ]]
  exits 0 fmt --check specs
  [[ ! -s out ]]
}

@test "fmt keeps permissions, and follows a symbolic link" {
  mkdir real
  echo "$messy" >real/a.uw
  chmod 640 real/a.uw
  ln -s real/a.uw link.uw
  exits 0 fmt link.uw
  [[ -L link.uw && $(<real/a.uw) == "$tidy" && $(stat -c %a real/a.uw) == 640 ]]
}

@test "- is standard input to standard output" {
  exits 0 fmt - <<<"$messy"
  [[ $(<out) == "$tidy" ]]
  exits 1 fmt --check - <<<"$messy"
  [[ $(<out) == '<stdin>' ]]
  refuses '<stdin>:1:10: error' fmt - <<<'var up = }'
  [[ ! -s out ]]
  refuses 'not both' fmt - luck.uw </dev/null
}

@test "a file with a syntax error is left alone, and the rest are formatted" {
  echo 'step  a {' >broken.uw
  echo 'import  "absent.uw"' >imports.uw
  refuses "broken.uw:1:9: error: this '{' is never closed" fmt broken.uw absent.uw imports.uw
  has err 'cannot read absent.uw'
  [[ $(<broken.uw) == 'step  a {' && $(<imports.uw) == 'import "absent.uw"' ]]
}

@test "a write that fails leaves the file whole, and nothing beside it" {
  mkdir specs
  for _ in {1..200}; do echo "$messy"; done >specs/a.uw
  cp specs/a.uw before
  (
    trap '' XFSZ
    ulimit -f 1
    refuses "cannot write 'specs/a.uw'" fmt specs/a.uw
  )
  cmp before specs/a.uw
  [[ $(ls -A specs) == a.uw ]]
}

@test "a read-only file and a pipe are not replaced" {
  refuses 'not a regular file' fmt <(echo "$messy")
  echo "$messy" >a.uw
  chmod 444 a.uw
  refuses 'it is read-only' fmt a.uw
  [[ $(<a.uw) == "$messy" ]]
}
