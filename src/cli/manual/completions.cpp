#include <fmt/format.h>

#include <string_view>

#include "cli/manual/command_table.h"

namespace unwedge::cli {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string zsh_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string fish_quoted(std::string_view text) {
  return "'" + with_backslashes(text, "'\\") + "'";
}

std::string bash_offer(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format("words='{}'", fmt::join(parameter.choices, " "));
  return parameter.takes_path() ? "paths=yes" : "";
}

/// The branch for one command. `otherwise` is what it offers where no flag is being written.
std::string bash_branch(const CommandEntry& command, const std::string& pattern,
                        const std::string& otherwise) {
  std::string text = fmt::format("    {})\n      case $previous in\n", pattern);
  std::vector<std::string> flags;
  for (const Parameter& flag : command.flags) {
    flags.push_back(flag.flags.back());
    if (flag.value.empty()) continue;
    text += fmt::format("        {}) {} ;;\n", fmt::join(flag.flags, " | "), bash_offer(flag));
  }
  return text +
         fmt::format("        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n      esac ;;\n",
                     fmt::join(flags, " "), otherwise.empty() ? ":" : otherwise);
}

std::string zsh_action(const Parameter& parameter) {
  const std::string offer = parameter.takes_path() ? "_files" : " ";
  return fmt::format(
      ":{}:{}", with_backslashes(parameter.value, ":"),
      parameter.choices.empty() ? offer : fmt::format("({})", fmt::join(parameter.choices, " ")));
}

std::string zsh_arguments(const CommandEntry& command) {
  std::string text = "_arguments -S";
  const auto add = [&](const std::string& line) { text += " \\\n      " + zsh_quoted(line); };
  for (const Parameter& flag : command.flags) {
    const bool has_value = !flag.value.empty();
    for (const std::string& name : flag.flags) {
      add(fmt::format("{}{}{}[{}]{}", flag.repeats ? "*" : "", name,
                      has_value && name.starts_with("--") ? "=" : "", with_backslashes(flag.help, "[]\\"),
                      has_value ? zsh_action(flag) : ""));
    }
  }
  for (const Parameter& argument : command.arguments)
    add((argument.repeats ? "*" : "") + zsh_action(argument));
  return text;
}

std::string fish_offer(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format(" -a '{}'", fmt::join(parameter.choices, " "));
  return parameter.takes_path() ? " -F" : "";
}

std::string fish_lines(const CommandEntry& command, const std::string& condition) {
  const std::string start = fmt::format("complete -c unwedge -n '{}'", condition);
  std::string text;
  for (const Parameter& flag : command.flags) {
    text += start;
    for (const std::string& name : flag.flags) {
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (!flag.value.empty()) text += (flag.takes_path() ? " -r" : " -x") + fish_offer(flag);
    text += " -d " + fish_quoted(flag.help) + "\n";
  }
  for (const Parameter& argument : command.arguments) {
    if (const std::string offer = fish_offer(argument); !offer.empty()) text += start + offer + "\n";
  }
  return text;
}

}  // namespace

std::string bash_completion(const CommandTable& table) {
  std::string branches;
  Parameter names;
  for (const CommandEntry& command : table.commands) {
    names.choices.push_back(command.name);
    branches +=
        bash_branch(command, command.name, command.arguments.empty() ? "" : bash_offer(command.arguments[0]));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_unwedge() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command='' words='' paths='' word
  ((COMP_CWORD == 1)) || command=${{COMP_WORDS[1]}}
  # Bash splits --flag=value into three words.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $previous == --* ]] || return 0
  fi
  case $command in
{}{}  esac
  COMPREPLY=()
  [[ -z $paths ]] || compopt -o default
  for word in $words; do [[ $word != "$current"* ]] || COMPREPLY+=("$word"); done
}}
complete -F _unwedge unwedge
)sh",
                     bash_branch(table.program, "''", bash_offer(names)), branches);
}

std::string zsh_completion(const CommandTable& table) {
  std::string names;
  std::string branches;
  for (const CommandEntry& command : table.commands) {
    names += "    " + zsh_quoted(command.name + ":" + command.job) + "\n";
    branches += fmt::format("    {}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"sh(#compdef unwedge
_unwedge() {{
  local -a names=(
{}  )
  if ((CURRENT == 2)); then
    if [[ $PREFIX == -* ]]; then
      {}
    else
      _describe command names
    fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# It is either loaded from fpath, or sourced.
if [[ $funcstack[1] == _unwedge ]]; then _unwedge "$@"; else compdef _unwedge unwedge; fi
)sh",
                     names, zsh_arguments(table.program), branches);
}

std::string fish_completion(const CommandTable& table) {
  std::string text = R"sh(function __unwedge_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end
complete -c unwedge -f
)sh" + fish_lines(table.program, "__unwedge_in");
  for (const CommandEntry& command : table.commands) {
    text += fmt::format("complete -c unwedge -n __unwedge_in -a {} -d {}\n", command.name,
                        fish_quoted(command.job));
    text += fish_lines(command, "__unwedge_in " + command.name);
  }
  return text;
}

}  // namespace unwedge::cli
