#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016  # helpers.bash sets $project, and another shell expands what is quoted.

load helpers

# fake NAME BODY: a command of the pretend machine.
fake() {
  mkdir -p bin
  printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
  chmod +x "bin/$1"
}

fake_apt() {
  fake apt-get 'echo "apt-get $*" >>calls; echo noise'
  fake apt-cache '[ "$2" != renamed ] && echo "Package: $2"'
}

# set_up CODE SCRIPT: runs it after setup.sh, with no command on PATH but the fakes and a few basic ones.
set_up() {
  local code=0 tool
  for tool in dirname grep env; do ln -sf "$(type -P "$tool")" bin/; done
  PATH=$PWD/bin "$BASH" -euc 'source "$0"; eval "$1"' "$project/scripts/setup.sh" "$2" >out 2>err || code=$?
  ((code == $1)) || complain "exit code $code, not $1"
}

@test "only missing packages are installed, by the name that the release has" {
  fake id 'echo 0'
  fake_apt
  set_up 0 'need_command grep grep; need_header stdio.h libc6-dev; install_missing'
  [[ ! -e calls && ! -s err ]]
  set_up 0 'need_command grep grep; need_command spin spin; need_header absent.h "renamed|older"; install_missing'
  has err 'Installing missing packages: spin renamed or older'
  has calls 'install -y --no-install-recommends spin older'
  [[ ! -s out ]]
}

@test "a user installs through sudo, and is told what to do without it or without apt" {
  fake id 'echo 1000'
  set_up 2 'need_command spin spin; install_missing'
  has err 'there is no apt-get here. Install what these Debian packages provide, and try again: spin'
  fake_apt
  set_up 2 'need_command spin spin; install_missing'
  has err 'there is no sudo here'
  fake sudo 'echo sudo >>calls; exec "$@"'
  set_up 0 'need_command spin spin; install_missing'
  [[ $(grep -c '^sudo' calls) == 2 ]]
  fake apt-get 'exit 100'
  set_up 2 'need_command spin spin; install_missing'
  has err 'could not install: spin'
}

@test "scripts/run keeps the folder, the input, the output and the exit code for the binary" {
  mkdir -p checkout/scripts checkout/build
  cp "$project"/scripts/{run,setup.sh} checkout/scripts
  touch checkout/build/build.ninja
  ln -s "$UNWEDGE" checkout/build/unwedge
  fake ninja 'cat >/dev/null; echo "progress 1/1: Linking"; echo "a warning"; exit ${NINJA_EXIT:-0}'
  # Whatever this machine lacks, the test must not install it.
  fake id 'echo 0'
  fake_apt
  export PATH=$PWD/bin:$PATH
  UNWEDGE=checkout/scripts/run exits 1 check luck.uw - --format json <kmm-drain.uw
  json '[.results[].verdict]' '["ok","deadlock"]'
  has err 'a warning'
  NINJA_EXIT=1 UNWEDGE=checkout/scripts/run refuses 'the build failed' check luck.uw </dev/null
  [[ ! -s out ]]
}
