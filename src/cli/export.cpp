#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "export/promela.h"

namespace unwedge::cli {

ExitCode run_export(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  write_output(arguments.output, to_promela(load_one_input(selection_of(arguments)).system));
  return ExitCode::Ok;
}

}  // namespace unwedge::cli
