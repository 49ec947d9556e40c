#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "commands/library/library.h"

#include <memory>

namespace unwedge::cli {
namespace {

ExitCode run_init(const std::optional<std::string>& file) {
  const std::string path = file.value_or("starter.uw");
  if (path == "-") {
    write_output(std::nullopt, starter_spec());
    return ExitCode::Ok;
  }
  create_file(path, starter_spec());
  write_output(std::nullopt, fmt::format("Wrote {}. Run `unwedge check` on it.\n", printable(path)));
  return ExitCode::Ok;
}

}  // namespace

void add_init(Commands& commands) {
  const auto file = std::make_shared<std::optional<std::string>>();
  commands.add("init", "Write a starter spec", [file](const Arguments&) { return run_init(*file); })
      .value("FILE", "TEXT", *file, "Where to write it, or - to print it (default: starter.uw)");
}

}  // namespace unwedge::cli
