#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "export/dependencies.h"

namespace unwedge::cli {

ExitCode run_graph(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  write_output(arguments.output,
               render(dependencies_of(load_one_system(selection_of(arguments))), arguments.format));
  return ExitCode::Ok;
}

}  // namespace unwedge::cli
