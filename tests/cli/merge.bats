#!/usr/bin/env bats
# shellcheck disable=SC2154  # helpers.bash sets $project.

load helpers

# shards FIRST N ARGS...: writes each shard to I.json.
shards() {
  local index
  for ((index = $1; index < $1 + $2; index++)); do
    "$UNWEDGE" "${@:3}" --shard "$index/$2" --format json --output "$index.json" 2>err || true
  done
}

@test "the shards of a simulation merge into the unsharded bytes, in every format" {
  local command=(simulate kmm-drain.uw gpu-reboot.uw --runs 40 --seed 18446744073709551615 --sweep 'horizon=10s,1h') format
  shards 1 3 "${command[@]}"
  for format in json text markdown html; do
    exits 1 "${command[@]}" --format "$format"
    mv out whole
    exits 1 merge 3.json 1.json 2.json --format "$format"
    cmp whole out
  done
}

@test "shards may count from 0, have no run, and come in one stream" {
  shards 0 4 simulate kmm-drain.uw --runs 2 --set fix=TargetLabel
  exits 0 simulate kmm-drain.uw --runs 2 --set fix=TargetLabel --format json
  mv out whole
  sed 's/$/\r/' ./?.json | exits 0 merge -
  cmp whole out
}

@test "the shards of a test merge into the unsharded bytes, with their failures and errors" {
  mkdir specs
  cp kmm-drain.uw crossed-budgets.uw specs
  printf 'var on = false\ngoal lit: on\nexpect ok\nexpect deadlock\n' >specs/fails.uw
  shards 1 3 test specs
  exits 1 test specs --format json
  mv out whole
  exits 1 merge ./?.json
  cmp whole out
  (($(jq '.results | length' 1.json) < $(jq '.results | length' whole) / 2))
  exits 1 test specs
  grep -E '^  (pass|FAIL) |^specs/fails.uw:3: | passed, ' out >lines
  exits 1 merge ./?.json --format text
  grep -E '^  (pass|FAIL) |^specs/fails.uw:3: | passed, ' out | cmp - lines

  printf 'goal broken: nothing\n' >specs/mistake.uw
  printf 'option n = 1\nvar x: 0..n = 1\ngoal g: true\nexpect ok with n = 0\nexpect ok with n = 0\nexpect ok\n' >specs/late.uw
  shards 1 3 test specs
  exits 2 test specs --format json
  mv out whole
  exits 2 merge ./?.json
  cmp whole out
  exits 2 merge ./?.json --format markdown
  says "specs/mistake.uw:1:14: error: unknown name 'nothing'"
}

@test "missing, repeated, mismatched and damaged shards are refused" {
  local command=(simulate kmm-drain.uw --runs 6)
  shards 1 3 "${command[@]}"
  refuses "shard 2/3 is missing" merge 1.json 3.json
  refuses "shard 1/3 is given twice" merge 1.json 2.json 3.json 1.json

  other() {
    "$UNWEDGE" "${@:2}" --format json --output other.json || true
    refuses "they differ in $1" merge 1.json 2.json other.json
  }
  other --seed "${command[@]}" --shard 3/3 --seed 2
  other --set "${command[@]}" --shard 3/3 --set fix=TargetLabel
  other --horizon "${command[@]}" --shard 3/3 --horizon 1h
  other --runs simulate kmm-drain.uw --shard 3/3 --runs 9
  other "the number of shards" "${command[@]}" --shard 3/4
  other "the command" test kmm-drain.uw --shard 3/3
  sed -i 's/10s..5m/10s..6m/' kmm-drain.uw
  other "the text of the specs" "${command[@]}" --shard 3/3

  jq '.shard.identity["the version of unwedge"] = "0.0.1"' 3.json >other.json
  refuses "they differ in the version" merge 1.json 2.json other.json
  jq '.shard.data += " "' 3.json >other.json
  refuses "has been changed" merge 1.json 2.json other.json
  jq '.shard.number = "3"' 3.json >other.json
  refuses "damaged" merge 1.json 2.json other.json
  head -c 300 3.json >other.json
  refuses "cut short" merge 1.json 2.json other.json
  jq 'del(.shard)' 3.json >other.json
  refuses "is not a shard" merge 1.json 2.json other.json
  refuses "the I of --shard cannot be '4'" "${command[@]}" --shard 4/3
}

@test "the Job's script writes shards that merge, and fails on bad input" {
  local job=$project/deploy/simulate-job.yaml script count index
  script=$(sed -n '/^ *- |$/,/^ *- unwedge$/p' "$job" | sed '1d;$d')
  count=$(sed -n 's/^ *completions: //p' "$job")
  grep -q "{name: SHARDS, value: \"$count\"}" "$job"
  pod() { PATH=$(dirname "$UNWEDGE"):$PATH SHARDS=$count JOB_COMPLETION_INDEX=$1 sh -c "$script" unwedge "${@:2}"; }
  for ((index = 0; index < count; index++)); do pod "$index" simulate kmm-drain.uw --runs=20 >>logs; done
  exits 1 simulate kmm-drain.uw --runs=20 --format json
  mv out whole
  exits 1 merge - <logs
  cmp whole out
  run pod 0 simulate missing.uw
  ((status == 2))
}

@test "the shards of release 0.1.0 still merge" {
  exits 1 merge "$BATS_TEST_DIRNAME/saved/test-shards-0.1.0.jsonl" --format text
  says '1 passed, 1 failed'
}
