#!/usr/bin/env bash
# Follows docs/tutorial.md in an empty folder. Usage: tutorial.sh UNWEDGE [PAGE]
#
#   uw block       is appended to starter.uw
#   diff block     its `-` line, which must occur once in starter.uw, is replaced by its `+` lines
#   console block  each `$ unwedge` line is run, and must exit with 0, or with N if it ends in `# exits N`. The lines
#                  below it must appear in its output, in order. `...` stands for any text, and spacing is ignored.
set -euo pipefail

unwedge=$(realpath "$1")
page=$(realpath "${2:-$(dirname "$0")/../../docs/tutorial.md}")
spec=starter.uw
line_limit=40

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

number=0 commands=0 output='' unmatched=''

fail() {
  printf '%s:%d: %s\n' "$page" "$number" "$1" >&2
  exit 1
}

squeeze() { tr -s '[:space:]' ' ' <<<"$1" | sed 's/^ //; s/ $//'; }

run_command() {
  local command=$1 wanted=0 status=0 words
  if [[ $command =~ ^(.*)\#\ exits\ ([0-9]+)$ ]]; then
    command=${BASH_REMATCH[1]} wanted=${BASH_REMATCH[2]}
  fi
  read -ra words <<<"$command"
  [[ ${words[0]} == unwedge ]] || fail "only unwedge can be run, not ${words[0]}"
  output=$("$unwedge" "${words[@]:1}" 2>&1 </dev/null) || status=$?
  ((status == wanted)) || fail "expected exit code $wanted, but got $status:"$'\n'"$output"
  unmatched=$(squeeze "$output")
  commands=$((commands + 1))
}

match_output() {
  local rest="$1 ..." piece
  while [[ -n $rest ]]; do
    piece=$(squeeze "${rest%%...*}")
    rest=${rest#*...}
    [[ $unmatched == *"$piece"* ]] || fail "\"$piece\" is not next in the output:"$'\n'"$output"
    unmatched=${unmatched#*"$piece"}
  done
}

replace_line() {
  local old=$1 new=$2 line
  [[ $(grep -cxF -- "$old" "$spec") == 1 ]] || fail "\"$old\" is not in $spec exactly once"
  while IFS= read -r line; do
    if [[ $line == "$old" ]]; then printf '%s' "$new"; else printf '%s\n' "$line"; fi
  done <"$spec" >edited
  mv edited "$spec"
}

block='' removed='' added=''
while IFS= read -r line; do
  number=$((number + 1))
  case $block:$line in
    :'```uw') block=uw; echo >>"$spec" ;;
    :'```diff') block=diff removed='' added='' ;;
    :'```console') block=console ;;
    :'```'*) fail "this kind of block would go unchecked" ;;
    :*) ;;
    diff:'```') replace_line "$removed" "$added"; block='' ;;
    *:'```') block='' ;;
    uw:*) printf '%s\n' "$line" >>"$spec" ;;
    diff:-*) [[ -z $removed ]] || fail "a diff may remove only one line"; removed=${line:1} ;;
    diff:+*) added+=${line:1}$'\n' ;;
    diff:*) fail "a diff may hold only - and + lines" ;;
    console:'$ '*) run_command "${line:2}" ;;
    console:*) match_output "$line" ;;
  esac
done <"$page"

((commands > 0)) || fail "the page has no commands"
lines=$(wc -l <"$spec")
((lines < line_limit)) || fail "the spec has grown to $lines lines"
echo "$commands commands ran as shown, and the spec has $lines lines."
