# shellcheck shell=bash
# Assertions about what `unwedge conform` makes of a saved log. SPEC names a file of specs/.

specs=${BASH_SOURCE[0]%/*}/specs

# judged CODE FILTER SPEC LOG [FLAG...]: it exits with that code, and the jq filter is true of its JSON.
judged() {
  local code=0 command=("$UNWEDGE" conform "$specs/$3.uw" --audit-log "$4.jsonl" --threads 1 "${@:5}")
  "${command[@]}" --format json >judged.json || code=$?
  if ((code == $1)) && jq -e "$2" judged.json >/dev/null; then return; fi
  printf 'expected exit code %s and: %s\n' "$1" "$2" >&2
  "${command[@]}" >&2
  return 1
}

# conforms SPEC LOG [FLAG...]
conforms() { judged 0 '.verdict == "conforms" and .outlook == "open" and .warnings == []' "$@"; }

# hangs COMMAND SPEC LOG [FLAG...]: it is diagnosed as lost, and a workaround that cures it begins with COMMAND.
hangs() {
  judged 1 ".verdict == \"deadlock\" and any(.diagnosis.workarounds[];
    .effect == \"cures\" and any(.. | strings; startswith(\"$1\")))" "${@:2}"
}

# rejected REGEX SPEC LOG [FLAG...]: it diverges at "USER VERB RESOURCE/SUBRESOURCE CODE", or at "silence".
rejected() {
  judged 1 ".verdict == \"diverges\" and (.divergence.event | if .silence_seconds then \"silence\"
    else \"\(.user) \(.verb) \(.resource)/\(.subresource) \(.code)\" end | test(\"$1\"))" "${@:2}"
}

# expects SPEC [OPTION=VALUE...]: the `expect` lines of a file of specs/answers hold.
expects() {
  local report options=("${@:2}")
  report=$("$UNWEDGE" test "$specs/answers/$1.uw" --threads 1 "${options[@]/#/--set=}" 2>&1) && return
  printf 'the model differs from the cluster: %s\n%s\n' "$*" "$report" >&2
  return 1
}
