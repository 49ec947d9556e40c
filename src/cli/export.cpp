#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "commands/export/promela.h"

namespace unwedge::cli {
namespace {

ExitCode run_export(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  const Input input = load_one_input(selection_of(arguments));
  require_untimed(input.system, "export");
  write_output(arguments.output, to_promela(input.system));
  return ExitCode::Ok;
}

}  // namespace

void add_export(Commands& commands) {
  commands.add("export", "Write one scenario as a model for SPIN", run_export)
      .files("FILE", "A spec file, or - for standard input", 1, 1)
      .selection()
      .formats({"promela"});
}

}  // namespace unwedge::cli
