#include "cli/commands.h"
#include "cli/search_command.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_check(const Arguments& arguments) {
  const CheckReport checked = search_as_asked(arguments, check_all);
  const ExitCode code = conclude(checked);
  write_output(arguments.output, report::render(checked, arguments.format, arguments.verbose));
  return code;
}

}  // namespace

void add_check(Commands& commands) {
  commands.add("check", "Give a verdict, a trace and an explanation for each scenario", run_check)
      .paths()
      .selection()
      .formats(report::formats_for<CheckReport>())
      .verbose()
      .search()
      .strict();
}

}  // namespace unwedge::cli
