#include "commands/lint/lint.h"

#include <memory>

#include "base/diagnostic.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

void print_with_codes(const std::vector<Diagnostic>& diagnostics, Severity severity) {
  for (const Diagnostic& each : diagnostics) print_note(render_with_code(each, severity));
}

ExitCode run_lint(const Arguments& arguments, bool is_strict) {
  require_writable(arguments.output, arguments.paths);
  LintReport linted = lint_all(selection_of(arguments));
  linted.is_strict = is_strict;
  print_with_codes(linted.loaded.errors, Severity::Error);
  print_with_codes(linted.warnings, Severity::Warning);
  write_output(arguments.output, report::render(linted, arguments.format));
  if (!linted.loaded.errors.empty()) return ExitCode::BadInput;
  return is_strict && !linted.warnings.empty() ? ExitCode::Finding : ExitCode::Ok;
}

}  // namespace

void add_lint(Commands& commands) {
  const auto is_strict = std::make_shared<bool>(false);
  commands
      .add("lint",
           "Validate every scenario and `expect` line, and warn of likely mistakes, without searching",
           [is_strict](const Arguments& arguments) { return run_lint(arguments, *is_strict); })
      .paths()
      .flag("--strict", *is_strict, "Exit with 1 if there is a warning")
      .selection()
      .formats(report::formats_for<LintReport>());
}

}  // namespace unwedge::cli
