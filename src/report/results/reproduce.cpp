#include "report/results/reproduce.h"

#include "base/shell.h"

namespace unwedge::report {
namespace {

/// --set trims spaces from a value, and then one pair of quotes.
std::string setting_of(const OptionValue& option) {
  const std::string value = to_text(option.value);
  const bool needs_quotes = value.starts_with(' ') || value.ends_with(' ') || value.starts_with('"');
  return option.name + "=" + (needs_quotes ? '"' + value + '"' : value);
}

std::string path_of(const CheckResult& result) {
  if (result.file == "<stdin>") return "-";
  return result.file.starts_with('-') ? "./" + result.file : result.file;
}

}  // namespace

std::string selecting_arguments(const CheckResult& result) {
  std::string command = shell_word(path_of(result));
  if (result.scenario) command += " --scenario " + shell_word(*result.scenario);
  for (const OptionValue& option : result.options) {
    if (!option.is_default) command += " --set " + shell_word(setting_of(option));
  }
  return command;
}

std::string reproducing_command(const CheckResult& result) {
  std::string command =
      (result.proofs.empty() ? "unwedge check " : "unwedge prove ") + selecting_arguments(result);
  if (result.weak_fairness) command += " --fairness weak";
  if (result.timed && result.proofs.empty()) command += " --timed";
  if (result.findings.size() > 1) command += " --keep-going";
  return command;
}

}  // namespace unwedge::report
