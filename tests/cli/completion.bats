#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016  # helpers.bash sets $project, and other shells expand what is quoted.

load helpers

# pressing_tab SHELL TEXT...: types each text and Tab into a real shell, and writes the lines that result to `out`.
pressing_tab() {
  "$UNWEDGE" completion "$1" >_unwedge
  : >out
  HOME=$PWD timeout 60 zsh -f "$project/tests/cli/press-tab.zsh" "$@"
}

completes_everything() {
  mkdir 'my specs' && touch 'my specs/only.uw'
  pressing_tab "$1" 'che' '--vers' 'check --keep' 'check --format sar' 'check --format=ju' 'check kmm-dr' \
    'check luck.uw my\ specs/o' 'check -o tear' 'check --threads tear' 'completion z' 'graph --format do' 'init --keep'
  diff out - <<'LINES'
check
--version
check|--keep-going
check|--format|sarif
check|--format=junit
check|kmm-drain.uw
check|luck.uw|my specs/only.uw
check|-o|teardown.uw
check|--threads|tear
completion|zsh
graph|--format|dot
init|--keep
LINES
}

@test "bash completes commands, flags, their values and files" { completes_everything bash; }

@test "zsh completes commands, flags, their values and files" { completes_everything zsh; }

@test "fish completes commands, flags, their values and files" {
  "$UNWEDGE" completion fish >unwedge.fish
  HOME=$PWD fish --no-config -c 'source unwedge.fish; for line in $argv; complete -C "unwedge $line" | cut -f1; end' -- \
    che --vers 'check --keep' 'check --format sar' 'check kmm-dr' 'check -o tear' 'check --threads tear' 'completion z' >out
  diff out <(printf '%s\n' check --version --keep-going sarif kmm-drain.uw teardown.uw zsh)
}

@test "the man page and the completions have every command and flag that the help has" {
  "$UNWEDGE" --man | sed 's/\\-/-/g' >page
  for shell in bash zsh fish; do exits 0 completion "$shell" && mv out "$shell"; done
  for command in $(command_names); do
    exits 0 "$command" --help
    sed -n "/^\.SS $command\$/,/^\.S[SH] /p" page >man-part
    sed -n "/^    $command)/,/esac/p" bash >bash-part
    sed -n "/^    $command)/,/;;/p" zsh >zsh-part
    grep "'__unwedge_in $command'" fish | sed 's/ -l / --/' >fish-part
    [[ -s man-part ]]
    while read -r flag; do
      for part in man bash zsh fish; do
        [[ $(<"$part-part") == *"$flag"* ]] || complain "$part lacks $command $flag"
      done
    done < <(grep -oP '^ +(-.,)?\K--(?!help)[a-z-]+' out)
  done
}

@test "the man page has no warnings" {
  "$UNWEDGE" --man >unwedge.1
  # It has no date, so that a build gives the same bytes every day.
  mandoc -T lint -W warning unwedge.1 | grep -v 'missing date' >out || true
  [[ ! -s out ]] || complain 'mandoc warns'
  mandoc -T ascii unwedge.1 | sed 's/.\x08//g' >out
  says 'unwedge check [FLAG...] PATH...'
  says '-o, --output FILE Write the result there'
}

@test "a shell that has no completion is refused" { refuses 'bash,zsh,fish' completion csh; }
