#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "commands/graph/dependencies.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_graph(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  write_output(arguments.output,
               report::render(dependencies_of(load_one_system(selection_of(arguments))), arguments.format));
  return ExitCode::Ok;
}

}  // namespace

void add_graph(Commands& commands) {
  commands.add("graph", "Draw the components and their dependencies, with a teardown order", run_graph)
      .files("FILE", "A spec file, or - for standard input", 1, 1)
      .selection()
      .formats(report::formats_for<DependencyGraph>(), "mermaid");
}

}  // namespace unwedge::cli
