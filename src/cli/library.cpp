#include "commands/library/library.h"

#include <memory>

#include "cli/commands.h"
#include "cli/output.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_library(const Arguments& arguments, const std::optional<std::string>& name) {
  require_writable(arguments.output, {});
  write_output(arguments.output, report::render(library_reference(name), arguments.format));
  return ExitCode::Ok;
}

}  // namespace

void add_library(Commands& commands) {
  const auto name = std::make_shared<std::optional<std::string>>();
  commands
      .add("library", "Show the built-in components",
           [name](const Arguments& arguments) { return run_library(arguments, *name); })
      .value("NAME", "TEXT", *name, "A component, or a file as `import` names it (default: list all)")
      .formats(report::formats_for<LibraryReference>());
}

}  // namespace unwedge::cli
