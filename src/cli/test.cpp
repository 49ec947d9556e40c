#include "check/expectations.h"
#include "cli/commands.h"
#include "cli/search_command.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_test(const Arguments& arguments) {
  const report::TestReport tested = search_as_asked(arguments, test_all);
  print_errors(tested.errors);
  ExitCode code = tested.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
  for (const report::TestCase& test : tested.cases) {
    if (test.passed()) continue;
    print_errors(test.result);
    const Verdict verdict = test.result.verdict;
    code = worse(code, verdict == Verdict::Ok ? ExitCode::Finding : exit_code_of(verdict));
  }
  write_output(arguments.output, render(tested, arguments.format));
  return code;
}

}  // namespace

void add_test(Commands& commands) {
  commands.add("test", "Run the `expect` lines", run_test)
      .paths()
      .selection()
      .formats({"text", "json", "markdown", "md", "sarif", "junit"})
      .search();
}

}  // namespace unwedge::cli
