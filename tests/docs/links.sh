#!/usr/bin/env bash
# links.sh [PAGE...]: every relative link in the README, docs/ and reports/ leads to a file, and to a heading in it.
set -euo pipefail
export LC_ALL=C.UTF-8

if (($# == 0)); then
  cd "$(dirname "$0")/../.."
  mapfile -t pages < <(find README.md docs reports -name '*.md' | sort)
  set -- "${pages[@]}"
fi

# Code blocks become empty lines, which keeps the line numbers.
prose() { awk '/^ *```/ { code = !code; print ""; next } { print code ? "" : $0 }' "$1"; }

# As GitHub makes them: lower case, no punctuation, and -1, -2 after a heading that repeats.
anchors_of() {
  prose "$1" | sed -nE '/^#+ /{ s/^#+ +//; s/\]\([^)]*\)//g; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/; p }' |
    awk '{ print seen[$0]++ ? $0 "-" seen[$0] - 1 : $0 }'
  grep -oP '<a (id|name)="\K[^"]+' "$1" || true
}

# LINE:TARGET for each inline link and each definition of one.
# shellcheck disable=SC2016  # The backticks are Markdown.
links_of() { prose "$1" | sed 's/`[^`]*`//g' | grep -noP '(\]\(|^\[[^]^]+\]: +)(<\K[^>]+|\K[^) ]+)' || true; }

declare -A anchors
count=0 broken=0
for page in "$@"; do
  folder=$(dirname "$page")
  while IFS=: read -r line link; do
    [[ ! $link =~ ^[a-z]+: ]] || continue
    count=$((count + 1))
    path=${link%%#*} file=$page
    [[ -z $path ]] || printf -v file '%s/%b' "$folder" "${path//%/\\x}"
    if [[ ! -e $file ]]; then
      problem='no such file'
    elif [[ $link == *'#'* && $file == *.md ]]; then
      [[ ${anchors[$file]:-} ]] || anchors[$file]=$'\n'$(anchors_of "$file")$'\n'
      [[ ${anchors[$file]} != *$'\n'"${link#*#}"$'\n'* ]] || continue
      problem='no such heading'
    else
      continue
    fi
    echo "$page:$line: $problem: $link" >&2
    broken=$((broken + 1))
  done < <(links_of "$page")
done
echo "$count links, of which $broken are broken."
((count > 0 && broken == 0))
