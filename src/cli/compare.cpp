#include "check/compare.h"

#include "cli/commands.h"
#include "cli/search_command.h"

namespace unwedge::cli {

ExitCode run_compare(const Arguments& arguments) {
  const std::vector<Setting> proposed = settings_of("--with", arguments.proposal);
  const report::CompareReport compared =
      search_as_asked(arguments, [&](const Selection& selection, const CheckOptions& options) {
        return compare(selection, proposed, options);
      });
  print_errors(compared.errors);
  ExitCode code = compared.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
  for (const report::Comparison& comparison : compared.scenarios) {
    if (comparison.proposal) print_errors(*comparison.proposal);
    code = worse(code, comparison.proposal ? exit_code_of(comparison.proposal->verdict) : ExitCode::Finding);
  }
  write_output(arguments.output, render(compared, arguments.format));
  return code;
}

}  // namespace unwedge::cli
