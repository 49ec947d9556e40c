#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

@test "the reference has every component of model/, and not the starter" {
  exits 0 library --format json
  jq -r '.files[].components[].name' out | sort >listed
  grep -rhoP --exclude=starter.uw '^component \K\w+' "$project/model" | sort | cmp - listed
  for format in text markdown; do
    exits 0 library --format "$format"
    never_says 'import "starter"'
    while read -r name; do grep -qE "^(  |### )$name( |$)" out || complain "$name is not listed"; done <listed
  done
}

@test "every import line that it prints works" {
  exits 0 library
  grep '^import' out >imports
  [[ -s imports ]]
  while read -r line; do exits 0 lint - <<<"$line invariant nothing: true"; done <imports
}

@test "a component's page has its import, parameters, steps, faults and remedies" {
  exits 0 library Node
  says 'import "kubernetes/node"'
  says 'Parameters slow_boot: bool = false'
  says 'boot: Booting -> Up after '
  says 'Faults reboot: Up -> Booting'
  says 'uncordon kubectl uncordon {self}'
  never_says 'component Kubelet'
  exits 0 library kubernetes/node
  says 'component Kubelet'
}

@test "a misspelt name gets a suggestion" {
  refuses "did you mean 'Kubelet'?" library Kublet
  refuses "did you mean 'Pod'?" library pod
  refuses "did you mean 'kubernetes/node'?" library kubernetes/nod
  refuses 'lists them' library starter
}
