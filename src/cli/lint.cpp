#include "check/lint.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "report/phrases.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

ExitCode run_lint(const Arguments& arguments) {
  require_writable(arguments.output, arguments.paths);
  const report::CheckReport linted = lint_all(selection_of(arguments));
  print_errors(linted.errors);
  const std::string summary =
      fmt::format("{}, {}\n", report::counted(linted.files.size(), "file"),
                  linted.errors.empty() ? "no errors" : report::counted(linted.errors.size(), "error"));
  write_output(arguments.output, arguments.format == "text" ? summary : render(linted, arguments.format));
  return linted.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
}

}  // namespace

void add_lint(Commands& commands) {
  commands.add("lint", "Validate every scenario and `expect` line, without searching", run_lint)
      .paths()
      .selection()
      .formats({"text", "json", "sarif", "junit"});
}

}  // namespace unwedge::cli
