#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "export/library_reference.h"

namespace unwedge::cli {

ExitCode run_init(const Arguments& arguments) {
  const std::string path = arguments.name.value_or("starter.uw");
  if (path == "-") {
    write_output(std::nullopt, starter_spec());
    return ExitCode::Ok;
  }
  create_file(path, starter_spec());
  write_output(std::nullopt, fmt::format("Wrote {}. Run `unwedge check` on it.\n", printable(path)));
  return ExitCode::Ok;
}

}  // namespace unwedge::cli
