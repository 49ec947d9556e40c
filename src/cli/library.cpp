#include "cli/commands.h"
#include "cli/output.h"
#include "export/library_reference.h"

namespace unwedge::cli {

ExitCode run_library(const Arguments& arguments) {
  require_writable(arguments.output, {});
  write_output(arguments.output, render(library_reference(arguments.name), arguments.format));
  return ExitCode::Ok;
}

}  // namespace unwedge::cli
