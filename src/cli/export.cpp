#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_export(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  const Input input = load_one_input(selection_of(arguments));
  require_untimed(input.system, "export");
  write_output(arguments.output, report::render(input.system, arguments.format));
  return ExitCode::Ok;
}

}  // namespace

void add_export(Commands& commands) {
  commands.add("export", "Write one scenario as a model for SPIN", run_export)
      .files("FILE", "A spec file, or - for standard input", 1, 1)
      .selection()
      .formats(report::formats_for<System>(), "promela");
}

}  // namespace unwedge::cli
