#include "cli/commands.h"
#include "cli/output.h"

#include <memory>

namespace unwedge::cli {
namespace {

ExitCode run_completion(const CommandTable& table, const std::string& shell) {
  const auto write = shell == "bash" ? bash_completion : shell == "zsh" ? zsh_completion : fish_completion;
  write_output(std::nullopt, write(table));
  return ExitCode::Ok;
}

}  // namespace

void add_completion(Commands& commands) {
  const auto shell = std::make_shared<std::string>();
  commands
      .add("completion", "Print the script that completes commands and flags in a shell",
           [&commands, shell](const Arguments&) { return run_completion(commands.table(), *shell); })
      .choice("SHELL", {"bash", "zsh", "fish"}, *shell, "The shell to write it for");
}

}  // namespace unwedge::cli
