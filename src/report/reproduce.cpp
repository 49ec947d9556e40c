#include "report/reproduce.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "report/phrases.h"

namespace unwedge::report {
namespace {

/// --set trims spaces from a value, and then one pair of quotes.
std::string setting_of(const OptionValue& option) {
  const std::string value = to_text(option.value);
  const bool needs_quotes = value.starts_with(' ') || value.ends_with(' ') || value.starts_with('"');
  return option.name + "=" + (needs_quotes ? '"' + value + '"' : value);
}

std::string path_of(const Result& result) {
  if (result.file == "<stdin>") return "-";
  return result.file.starts_with('-') ? "./" + result.file : result.file;
}

}  // namespace

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-./=:,+").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  // Only $'...' can spell a control character without holding one.
  const bool is_printable = printable(word) == word;
  std::string quoted = is_printable ? "'" : "$'";
  for (const char letter : word) {
    if (is_printable) {
      quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    } else {
      quoted += is_plain(letter) ? std::string(1, letter)
                                 : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
  }
  return quoted + "'";
}

std::string selecting_arguments(const Result& result) {
  std::string command = shell_word(path_of(result));
  if (result.scenario) command += " --scenario " + shell_word(*result.scenario);
  for (const OptionValue& option : result.options) {
    if (!option.is_default) command += " --set " + shell_word(setting_of(option));
  }
  return command;
}

std::string reproducing_command(const Result& result) {
  std::string command =
      (result.proofs.empty() ? "unwedge check " : "unwedge prove ") + selecting_arguments(result);
  if (result.weak_fairness) command += " --fairness weak";
  if (result.timed && result.proofs.empty()) command += " --timed";
  if (result.findings.size() > 1) command += " --keep-going";
  return command;
}

}  // namespace unwedge::report
